"""The paper's experiments, its published numbers, and the tests of its claims."""

from cpslib.paper._published import published_table
from cpslib.paper._splits import split_per_class
from cpslib.paper._study import Study

__all__ = ["Study", "published_table", "split_per_class"]
