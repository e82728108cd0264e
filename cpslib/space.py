"""The Classifier Projection Space: from predictions to a map in one step."""

import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from cpslib._checks import check_choice, first_place
from cpslib._labels import Pool, read_pool
from cpslib._stress import stress_by_point
from cpslib.diversity import MEASURES, check_options, pool_distances
from cpslib.sammon import SammonMapping
from cpslib.scaling import ClassicalScaling

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["ClassifierMap"]

TRUE = "TRUE"
METHODS = {"sammon": SammonMapping, "classical": ClassicalScaling}


class ClassifierMap(BaseEstimator):
    """Place classifiers so that the distances between them show how much they differ.

    Parameters
    ----------
    n_components : int
        The number of axes.
    measure : str
        Any measure of :func:`pairwise_diversity`. The two disagreements are distances already.
        Kappa, Q, correlation and error consistency become one minus their value. The double
        fault becomes the share of a pair's errors that only one of them makes.
    method : {"sammon", "classical"}
        :class:`SammonMapping` or :class:`ClassicalScaling`.
    missing : {"raise", "label", "ignore"}
        As in :func:`pairwise_diversity`. A missing answer always counts against the accuracy.

    Attributes
    ----------
    embedding_ : DataFrame, (n, n_components)
        One row a classifier. With `y` there is a last row "TRUE", the perfect classifier; but
        Q and correlation are undefined for it, and leave it out with a warning.
    dissimilarity_ : DataFrame, (n, n)
        The distances that the map tries to show.
    accuracy_ : Series or None
        The accuracy of each row of `embedding_`, if `y` was given.
    stress_ : float
        The paper's stress: 0 if the map shows every distance exactly.

    Examples
    --------
    >>> answers = {"P": list("aaabbbacab"), "R": list("aabcbabcac")}
    >>> space = ClassifierMap().fit(answers, list("aaaabbbccc"))
    >>> space.dissimilarity_
            P    R  TRUE
    P     0.0  0.5   0.4
    R     0.5  0.0   0.4
    TRUE  0.4  0.4   0.0
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        measure: str = "disagreement",
        method: str = "sammon",
        missing: str = "raise",
    ) -> None:
        self.n_components = n_components
        self.measure = measure
        self.method = method
        self.missing = missing

    def fit(self, predictions: Any, y: Any = None) -> Self:
        """Map the columns of `predictions`, (n_objects, n_classifiers), and the truth `y`."""
        check_options(self.measure, self.missing, y)
        check_choice("method", self.method, METHODS)
        pool = self._with_true(read_pool(predictions, y, allow_blanks=self.missing != "raise"))
        distances = self._distances(pool, pool)
        self._embedder = METHODS[self.method](self.n_components).fit(distances)
        self._pool = pool

        points, names = self._embedder.embedding_, pool.names
        axes = [f"axis_{axis + 1}" for axis in range(self.n_components)]
        self.embedding_ = pd.DataFrame(points, names, axes)
        self.dissimilarity_ = pd.DataFrame(distances, names, names, copy=False)
        self.stress_ = float(stress_by_point(points, distances).sum())
        self.accuracy_ = None
        if pool.truth is not None:
            self.accuracy_ = pd.Series([np.mean(row == pool.truth) for row in pool.codes], names)
        return self

    def transform(self, new_predictions: Any) -> pd.DataFrame:
        """Place new classifiers without moving the others.

        Objects are matched by index if both tables have one, and otherwise by position.
        """
        check_is_fitted(self)
        new = read_pool(new_predictions, allow_blanks=self.missing != "raise", like=self._pool)
        points = self._embedder.transform(self._distances(new, self._pool))
        return pd.DataFrame(points, new.names, self.embedding_.columns)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the map with names, accuracies, a scale bar and the stress."""
        from cpslib.plotting import plot_map  # Matplotlib is slow to import.

        check_is_fitted(self)
        unit = MEASURES[self.measure].unit
        return plot_map(
            self.embedding_, ax, stress=self.stress_, unit=unit, accuracy=self.accuracy_
        )

    def _with_true(self, pool: Pool) -> Pool:
        if pool.truth is None:
            return pool
        if TRUE in pool.names:
            raise ValueError(f"predictions has a column {TRUE!r}, the name kept for y. Rename it.")
        if not MEASURES[self.measure].defined_for_true:
            warnings.warn(
                f"measure={self.measure!r} is undefined (0/0) for the pair {pool.names[0]} and "
                f"{TRUE}, as for every pair with {TRUE}, so {TRUE} is left off the map.",
                stacklevel=3,
            )
            return pool
        names = pd.Index([*pool.names, TRUE], tupleize_cols=False)
        return replace(pool, names=names, codes=np.vstack([pool.codes, pool.truth]))

    def _distances(self, first: Pool, second: Pool) -> np.ndarray:
        distances = pool_distances(first, second, self.measure, self.missing)
        if self.method == "classical" and np.isnan(distances).any():
            i, j = first_place(np.isnan(distances))
            raise ValueError(
                f"{first.names[i]} and {second.names[j]} answered no object in common, so their "
                "distance is unknown. Use method='sammon' or missing='label'."
            )
        return distances
