"""Gaussian classes, with no regularisation and no failure on a singular covariance."""

import numpy as np
from scipy.special import softmax

from cpslib.classifiers._base import PosteriorClassifier

_FLAT = 1e-12  # A spread this small, next to the values themselves, is round-off.


class GaussianClassifier(PosteriorClassifier):
    """Model each class as a Gaussian (the paper's NMSC, UDC and QDC).

    A direction in which a class does not vary is ignored for that class, which amounts to the
    pseudo-inverse and pseudo-determinant of its covariance.

    Parameters
    ----------
    shared : bool
        Whether all classes have one covariance.
    diagonal : bool
        Whether the features are taken to be uncorrelated.

    Examples
    --------
    >>> qdc = GaussianClassifier().fit([[-1, 0], [1, 0], [-3, 0], [3, 0]], [0, 0, 1, 1])
    >>> qdc.predict_proba([[0, 0]])
    array([[0.75, 0.25]])
    """

    def __init__(self, *, shared: bool = False, diagonal: bool = False) -> None:
        self.shared = shared
        self.diagonal = diagonal

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        classes = range(len(self.classes_))
        self.means_ = np.stack([X[codes == k].mean(axis=0) for k in classes])
        self.priors_ = np.bincount(codes) / len(codes)
        residuals = X - self.means_[codes]
        floor = _FLAT * np.abs(X).max(axis=0 if self.diagonal else None)
        if self.shared:
            self._shapes = [self._shape(residuals, len(classes), floor)] * len(classes)
        else:
            self._shapes = [self._shape(residuals[codes == k], 1, floor) for k in classes]

    def _shape(
        self, residuals: np.ndarray, n_means: int, floor: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """Return the matrix that whitens the residuals, and the log of the volume they fill."""
        residuals = residuals / np.sqrt(max(len(residuals) - n_means, 1))
        if self.diagonal:
            spreads, axes = np.linalg.norm(residuals, axis=0), np.eye(residuals.shape[1])
        else:
            _, spreads, axes = np.linalg.svd(residuals, full_matrices=False)
        varies = spreads > floor
        return axes[varies].T / spreads[varies], np.log(spreads[varies]).sum()

    def _posteriors(self, X: np.ndarray) -> np.ndarray:
        log_densities = [
            -0.5 * (((X - mean) @ whiten) ** 2).sum(axis=1) - log_volume
            for mean, (whiten, log_volume) in zip(self.means_, self._shapes, strict=True)
        ]
        return softmax(np.column_stack(log_densities) + np.log(self.priors_), axis=1)
