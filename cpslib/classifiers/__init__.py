"""The paper's classifiers that scikit-learn lacks. All give posteriors."""

from cpslib.classifiers._nearest_mean import NearestMeanClassifier

__all__ = ["NearestMeanClassifier"]
