import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from cpslib import MixtureOfExperts
from cpslib.combining._mixture import log_likelihood


def quadrants(seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (300, 2))
    return X, np.where(X.prod(axis=1) > 0, "same", "opposite")


def test_it_is_a_scikit_learn_classifier():
    check_estimator(MixtureOfExperts(n_init=1), on_skip=None)


def test_the_likelihood_of_a_case_worked_by_hand():
    # The gate gives 1/4 and 3/4, and the experts give the true class 1/2 and 4/5.
    weights = np.log([[[1, 1, 1], [4, 1, 3]]])
    value, gradient = log_likelihood(weights, np.ones((1, 1)), np.array([0]))
    assert_allclose(value, np.log(29 / 40))
    assert_allclose(gradient[0, :, -1], [5 / 29 - 1 / 4, 24 / 29 - 3 / 4])


@pytest.mark.parametrize(("n_experts", "n_classes"), [(1, 2), (2, 2), (3, 4)])
def test_the_gradient_matches_a_numerical_one(n_experts, n_classes):
    rng = np.random.default_rng(0)
    inputs, codes = rng.normal(size=(20, 3)), rng.integers(n_classes, size=20)
    weights = rng.normal(size=(3, n_experts, n_classes + 1))
    numerical = approx_fprime(
        weights.ravel(), lambda flat: log_likelihood(flat.reshape(weights.shape), inputs, codes)[0]
    )
    assert_allclose(log_likelihood(weights, inputs, codes)[1].ravel(), numerical, atol=1e-5)


def test_one_expert_is_logistic_regression():
    X, y = load_iris(return_X_y=True)
    inputs = np.column_stack([scale(X), np.ones(len(X))])
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(inputs, y)
    mixture = MixtureOfExperts(1, alpha=2).fit(X, y)
    assert_allclose(mixture.predict_proba(X), peer.predict_proba(inputs), atol=1e-4)


def test_two_experts_solve_what_one_cannot():
    assert MixtureOfExperts(1).fit(*quadrants(0)).score(*quadrants(1)) < 0.7
    assert MixtureOfExperts(2).fit(*quadrants(0)).score(*quadrants(1)) > 0.93


def test_the_parts_obey_the_rules_of_probability():
    X, y = quadrants(0)
    mixture = MixtureOfExperts().fit(X, y)
    joint = mixture.gate_priors(X)[..., None] * mixture.expert_supports(X)
    assert_allclose(joint.sum(axis=1), mixture.predict_proba(X))
    of_truth = joint[np.arange(len(y)), :, np.searchsorted(mixture.classes_, y)]
    evidence = of_truth.sum(axis=1, keepdims=True)
    assert_allclose(mixture.expert_posteriors(X, y), of_truth / evidence)
    assert_allclose(mixture.log_likelihood_, np.log(evidence).sum())


def test_units_and_constant_features_change_nothing():
    X, y = quadrants(0)
    X = np.column_stack([X, np.zeros(len(X))])
    other = X * [1e-6, 1e6, 1] + 5
    expected = MixtureOfExperts().fit(X, y).predict_proba(X)
    assert_allclose(MixtureOfExperts().fit(other, y).predict_proba(other), expected, atol=1e-3)


def test_stopping_early_is_reported():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        MixtureOfExperts(max_iter=2).fit(*quadrants(0))


@pytest.mark.parametrize(
    "bad", [{"n_experts": 0}, {"n_init": 1.5}, {"max_iter": 0}, {"alpha": -1}, {"alpha": np.nan}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        MixtureOfExperts(**bad).fit(*quadrants(0))


def test_bad_labels_are_refused():
    X, y = quadrants(0)
    mixture = MixtureOfExperts(n_init=1).fit(X, y)
    with pytest.raises(ValueError, match=r"y\[1\] is other"):
        mixture.expert_posteriors(X[:2], ["same", "other"])
    with pytest.raises(ValueError, match="each of the 2 objects"):
        mixture.expert_posteriors(X[:2], y)
