"""Draw classifiers as points, with their disagreements as distances."""

from cpslib import classifiers, datasets
from cpslib._version import __version__
from cpslib.classwise import classwise_dissimilarity, object_dissimilarity
from cpslib.combining import DecisionTemplates, NaiveBayesCombiner, combine
from cpslib.diversity import pairwise_diversity
from cpslib.sammon import SammonMapping
from cpslib.scaling import ClassicalScaling
from cpslib.space import ClassifierMap

__all__ = [
    "ClassicalScaling",
    "ClassifierMap",
    "DecisionTemplates",
    "NaiveBayesCombiner",
    "SammonMapping",
    "__version__",
    "classifiers",
    "classwise_dissimilarity",
    "combine",
    "datasets",
    "object_dissimilarity",
    "pairwise_diversity",
]
