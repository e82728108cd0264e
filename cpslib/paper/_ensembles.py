"""Bagging, boosting and random subspaces of nearest mean classifiers."""

from dataclasses import dataclass

import numpy as np

from cpslib._checks import check_count
from cpslib.classifiers import NearestMeanClassifier
from cpslib.combining import DecisionTemplates, NaiveBayesCombiner, combine

_CHANCE = 0.5 - 1e-12  # Reweighting puts the last member at exactly one half, but for round-off.


@dataclass(frozen=True)
class Ensemble:
    """Nearest mean classifiers for two classes, in order of construction, and their training set.

    Each member has the features that it sees, and the error that sets the weight of its vote.
    """

    members: list[NearestMeanClassifier]
    features: list[np.ndarray]
    errors: list[float]
    X: np.ndarray
    y: np.ndarray

    @property
    def vote_weights(self) -> np.ndarray:
        """log((1 - e) / e), where no error counts as half an object and chance or worse as 0."""
        errors = np.where(self.errors, self.errors, 0.5 / len(self.y))
        weights = np.where(errors < _CHANCE, np.log(1 / np.minimum(errors, 0.5) - 1), 0)
        return weights if weights.any() else np.ones_like(weights)

    def supports(self, X: np.ndarray) -> np.ndarray:
        """Return the members' posteriors, (n_objects, n_members, 2)."""
        pairs = zip(self.members, self.features, strict=True)
        return np.stack([member.predict_proba(X[:, seen]) for member, seen in pairs], axis=1)

    def combined(self, supports: np.ndarray) -> dict[str, np.ndarray]:
        """Return the labels that each of the paper's eight combiners gives to `supports`.

        The paper has no second training set, so the trained combiners learn from the members' own.
        """
        fixed = {
            "majority": combine(supports, "vote"),
            "weighted majority": combine(supports, "vote", weights=self.vote_weights),
            "mean": combine(supports, "mean"),
            "product": combine(supports, "product"),
            "minimum": combine(supports, "min"),
            "maximum": combine(supports, "max"),
        }
        labels = {name: np.unique(self.y)[value.argmax(axis=1)] for name, value in fixed.items()}
        training = self.supports(self.X)
        labels["templates"] = DecisionTemplates().fit(training, self.y).predict(supports)
        labels["naive Bayes"] = NaiveBayesCombiner().fit(training, self.y).predict(supports)
        return labels


def bagging(
    X: np.ndarray, y: np.ndarray, n_members: int = 50, *, random_state: int = 0
) -> Ensemble:
    """Train each member on a bootstrap sample of each class."""
    check_count("n_members", n_members)
    rng = np.random.default_rng([random_state, 1])
    uniform = np.ones(len(y))
    members = [NearestMeanClassifier().fit(X, y, _draw(uniform, y, rng)) for _ in range(n_members)]
    return _with_training_errors(members, [np.arange(X.shape[1])] * n_members, X, y)


def random_subspaces(
    X: np.ndarray,
    y: np.ndarray,
    n_members: int = 50,
    *,
    n_features: int | None = None,
    random_state: int = 0,
) -> Ensemble:
    """Train each member on `n_features` random features, by default half of them."""
    check_count("n_members", n_members)
    n_features = max(1, X.shape[1] // 2) if n_features is None else n_features
    check_count("n_features", n_features)
    if n_features > X.shape[1]:
        raise ValueError(f"n_features is {n_features}, but X has only {X.shape[1]}. Ask for fewer.")
    rng = np.random.default_rng([random_state, 2])
    features = [np.sort(rng.permutation(X.shape[1])[:n_features]) for _ in range(n_members)]
    members = [NearestMeanClassifier().fit(X[:, seen], y) for seen in features]
    return _with_training_errors(members, features, X, y)


def boosting(
    X: np.ndarray,
    y: np.ndarray,
    n_members: int = 50,
    *,
    resample: bool = False,
    random_state: int = 0,
) -> Ensemble:
    """Train each member with more weight on the objects that the last one got wrong.

    After a round with no error, or one no better than chance, the member stays and the weights
    start again from equal. With `resample` a member trains on a sample drawn by the weights.
    """
    check_count("n_members", n_members)
    rng = np.random.default_rng([random_state, 3])
    weights = np.full(len(y), 1 / len(y))
    members, errors = [], []
    for _ in range(n_members):
        member = NearestMeanClassifier().fit(X, y, _draw(weights, y, rng) if resample else weights)
        wrong = member.predict(X) != y
        members.append(member)
        errors.append(float(weights[wrong].sum()))
        weights = reweight(weights, wrong)
    return Ensemble(members, [np.arange(X.shape[1])] * n_members, errors, X, y)


def reweight(weights: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """Give the wrong objects half of all weight, or start again if the round failed."""
    error = weights[wrong].sum() / weights.sum()
    if not 0 < error < _CHANCE:
        return np.full(len(weights), 1 / len(weights))
    return weights / weights.sum() / np.where(wrong, 2 * error, 2 * (1 - error))


def _draw(weights: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Count each object's draws. Classes are drawn apart, so that none goes missing."""
    counts = np.zeros(len(y))
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        np.add.at(counts, rng.choice(rows, len(rows), p=weights[rows] / weights[rows].sum()), 1)
    return counts


def _with_training_errors(
    members: list[NearestMeanClassifier], features: list[np.ndarray], X: np.ndarray, y: np.ndarray
) -> Ensemble:
    pairs = zip(members, features, strict=True)
    errors = [float(np.mean(member.predict(X[:, seen]) != y)) for member, seen in pairs]
    return Ensemble(members, features, errors, X, y)
