"""Made-up pools of related classifiers."""

import numpy as np

N_FAMILIES = 12


def family_pool(
    n_classifiers: int, n_objects: int, n_classes: int, dtype: type = np.int64
) -> tuple[np.ndarray, np.ndarray]:
    """Return predictions and the truth. Families stray from the truth, and members from them."""
    rng = np.random.default_rng(0)

    def stray(labels: np.ndarray, rate: float) -> np.ndarray:
        changed = rng.random(n_objects) < rate
        return np.where(changed, rng.integers(n_classes, size=n_objects), labels)

    truth = rng.integers(n_classes, size=n_objects)
    families = [stray(truth, rate) for rate in np.linspace(0.1, 0.5, N_FAMILIES)]
    predictions = np.empty((n_objects, n_classifiers), dtype)
    for column in range(n_classifiers):
        predictions[:, column] = stray(families[column % N_FAMILIES], rng.uniform(0.02, 0.15))
    return predictions, truth.astype(dtype)
