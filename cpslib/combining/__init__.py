"""From the supports of many classifiers to one decision."""

from cpslib.combining._rules import combine
from cpslib.combining._templates import DecisionTemplates, NaiveBayesCombiner

__all__ = ["DecisionTemplates", "NaiveBayesCombiner", "combine"]
