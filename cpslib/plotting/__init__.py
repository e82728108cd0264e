"""Pictures of maps and matrices. Nothing here computes a result."""

from cpslib.plotting._diagnostics import plot_matrix, plot_shepard
from cpslib.plotting._map import plot_map

__all__ = ["plot_map", "plot_matrix", "plot_shepard"]
