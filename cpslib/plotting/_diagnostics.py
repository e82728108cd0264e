"""Pictures of the distances behind a map."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from cpslib.plotting._canvas import BLUE, GREY, new_axes

_MAX_ROWS_WITH_NUMBERS = 20


def plot_shepard(
    wanted: ArrayLike, drawn: ArrayLike, ax: Axes | None = None, *, unit: str = "disagreement"
) -> Axes:
    """Plot each pair's distance on the map, `drawn`, against its dissimilarity, `wanted`."""
    ax = new_axes(ax, (3.8, 3.8))
    x, y = np.ravel(wanted), np.ravel(drawn)
    limit = 1.05 * max(np.nanmax(x, initial=0), y.max(initial=0)) or 1
    crowded = len(x) > 1000
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8, linestyle="--")
    ax.scatter(x, y, s=3 if crowded else 14, color=BLUE, alpha=0.7, lw=0, rasterized=crowded)
    ax.set(xlim=(0, limit), ylim=(0, limit), aspect="equal")
    ax.set(xlabel=unit[:1].upper() + unit[1:], ylabel="Distance on the map")
    return ax


def plot_matrix(
    matrix: pd.DataFrame,
    ax: Axes | None = None,
    *,
    limits: tuple[float, float] | None = None,
    number_format: str = "z.0f",
) -> Axes:
    """Draw a labelled matrix as a heat map, in two colours if `limits` span zero."""
    ax = new_axes(ax)
    values = matrix.to_numpy(float)
    low, high = limits or (0, np.nanmax(values) or 1)
    ax.imshow(values, cmap="RdBu_r" if low < 0 else "Blues", vmin=low, vmax=high)
    text: dict[str, Any] = {"fontsize": 7, "parse_math": False}
    ax.set_xticks(range(values.shape[1]), map(str, matrix.columns), rotation=90, **text)
    ax.set_yticks(range(values.shape[0]), map(str, matrix.index), **text)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if len(values) <= _MAX_ROWS_WITH_NUMBERS:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                colour = "white" if abs(value) > 0.6 * high else "black"
                number = format(value, number_format).replace("-", "−")
                ax.text(column, row, number, ha="center", va="center", color=colour, **text)
    return ax
