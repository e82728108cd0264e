"""cpslib and its peers on the same input. Each race fails unless the answers agree."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from deslib.util import diversity as deslib
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS, ClassicalMDS

from benchmarks.measure import Measurement, measure
from benchmarks.pools import family_pool
from cpslib import ClassicalScaling, SammonMapping, pairwise_diversity
from cpslib.classifiers import fit_svdd, svdd_accepts
from cpslib.paper import texture_clouds


def _row(
    work: str, peer: str, target: int, ours: Measurement, theirs: Measurement, check: str
) -> dict:
    return {
        "work": work,
        "peer": peer,
        "cpslib_seconds": ours.seconds,
        "peer_seconds": theirs.seconds,
        "ratio": theirs.seconds / ours.seconds,
        "target": target,
        "cpslib_megabytes": ours.megabytes,
        "peer_megabytes": theirs.megabytes,
        "agreement": check,
    }


def disagreement(n_classes: int, target: int) -> dict:
    predictions, _ = family_pool(500, 50_000, n_classes)
    # The peer gets its fastest layout and type for free.
    rows = np.ascontiguousarray(predictions.T, dtype=float)
    ours = measure(lambda: pairwise_diversity(predictions))
    theirs = measure(lambda: pdist(rows, "hamming"))
    assert_allclose(squareform(ours.answer), theirs.answer, atol=1e-12)
    work = f"Disagreement, 500 × 50,000, {n_classes:,} classes"
    return _row(work, "SciPy pdist", target, ours, theirs, "equal")


def right_and_wrong() -> dict:
    predictions, y = family_pool(100, 10_000, 10)
    functions = {
        "error_disagreement": deslib.disagreement_measure,
        "double_fault": deslib.double_fault,
        "q_statistic": deslib.Q_statistic,
        "correlation": deslib.correlation_coefficient,
    }
    pairs = list(combinations(np.ascontiguousarray(predictions.T), 2))

    def peer(pairs: list) -> list:
        return [[function(y, *pair) for pair in pairs] for function in functions.values()]

    ours = measure(lambda: [pairwise_diversity(predictions, y, measure=m) for m in functions])
    # Tracing its Python loops is slow, and it holds one pair at a time.
    theirs = measure(lambda: peer(pairs), traced=lambda: peer(pairs[:2]))
    assert_allclose([squareform(m, checks=False) for m in ours.answer], theirs.answer, atol=1e-9)
    return _row("Four right/wrong measures, 100 × 10,000", "DESlib", 200, ours, theirs, "equal")


def classical_scaling() -> dict:
    D = pairwise_diversity(family_pool(3000, 5000, 10)[0])
    ours = measure(lambda: ClassicalScaling().fit_transform(D))
    theirs = measure(lambda: ClassicalMDS(metric="precomputed").fit_transform(D))
    assert_allclose(pdist(ours.answer), pdist(theirs.answer), atol=1e-8)
    return _row("Classical scaling, 3,000 points", "ClassicalMDS", 15, ours, theirs, "equal")


def stress_minimisation() -> dict:
    D = pairwise_diversity(family_pool(1000, 5000, 10)[0])
    ours = measure(lambda: SammonMapping().fit_transform(D))
    theirs = measure(lambda: MDS(metric="precomputed", init="classical_mds").fit_transform(D))
    wanted = squareform(D)
    own, peer = (
        np.sum((wanted - pdist(m.answer)) ** 2) / (wanted @ wanted) for m in (ours, theirs)
    )
    assert own <= peer, f"The stress is {own}, above the peer's {peer}."
    check = f"stress {own:.5f} against {peer:.5f}"
    return _row("Stress minimisation, 1,000 points", "MDS", 4, ours, theirs, check)


def svdd_scoring() -> dict:
    clouds = texture_clouds(random_state=0)
    svdds = [fit_svdd(cloud, width=32**0.5) for cloud in clouds]
    points = np.concatenate(clouds)
    ours = measure(lambda: svdd_accepts(svdds, points))
    theirs = measure(lambda: np.column_stack([svdd.predict(points) > 0 for svdd in svdds]))
    differs = ours.answer != theirs.answer
    for svdd, rows in zip(svdds, differs.T, strict=True):
        if rows.any():
            assert_allclose(
                svdd.decision_function(points[rows]) / svdd.dual_coef_.sum(), 0, atol=2e-6
            )
    check = f"equal but for {differs.sum():,} of {differs.size:,}, all on a boundary"
    return _row("368 clouds scored by 368 SVDDs", "OneClassSVM", 5, ours, theirs, check)


def races() -> Iterator[dict]:
    for n_classes, target in (2, 15), (10, 7), (1000, 3):
        yield disagreement(n_classes, target)
    for race in right_and_wrong, classical_scaling, stress_minimisation, svdd_scoring:
        yield race()
