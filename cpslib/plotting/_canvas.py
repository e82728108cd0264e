"""The parts that every map is made of: palette, frame, points and labels."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib.pyplot as plt
import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

# Okabe and Ito's colours, less the yellow, which fades on white.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
BLACK, GREY = "#000000", "#777777"
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
LABEL_SIZE = 8

# What each drawn point is, for pages that show it under the pointer.
DESCRIPTIONS: WeakKeyDictionary[PathCollection, list[str]] = WeakKeyDictionary()
_FOOTER = 0.11


def new_axes(ax: Axes | None, size: tuple[float, float] = (5.2, 4.6)) -> Axes:
    return ax if ax is not None else plt.subplots(figsize=size, layout="constrained")[1]


def group_style(index: int) -> dict[str, Any]:
    """Give groups different colours and shapes, with no pair repeated among the first 42."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def draw_points(
    ax: Axes, points: ArrayLike, descriptions: Sequence[str] | None = None, **style: Any
) -> PathCollection:
    """Scatter points in the style of a map. In the book, descriptions appear on hovering."""
    xy = np.asarray(points, dtype=float).reshape(-1, 2)
    defaults: dict[str, Any] = {"s": 30, "zorder": 3, "linewidths": 0.5, "edgecolors": "white"}
    drawn = ax.scatter(xy[:, 0], xy[:, 1], **(defaults | style))
    if descriptions is not None:
        DESCRIPTIONS[drawn] = list(descriptions)
    return drawn


def frame_map(
    ax: Axes, points: ArrayLike, *, stress: float | None, unit: str, margin: float = 0.16
) -> None:
    """Give a map equal scales, no ticks, and a footer with a scale bar and the stress."""
    xy = np.asarray(points, dtype=float)
    low, high = xy.min(axis=0), xy.max(axis=0)
    ax.set(xticks=[], yticks=[])
    for spine in ax.spines.values():
        spine.set(visible=True, color="#BBBBBB")
    box = ax.get_window_extent()
    shape = box.height / box.width
    width = max(high[0] - low[0], (high[1] - low[1]) / (shape * (1 - _FOOTER))) or 1.0
    width *= 1 + 2 * margin
    left = (low[0] + high[0] - width) / 2
    bottom = (low[1] + high[1] - width * shape * (1 + _FOOTER)) / 2
    ax.set(xlim=(left, left + width), ylim=(bottom, bottom + width * shape), aspect="equal")

    power = 10 ** np.floor(np.log10(width / 4))
    length = max(step * power for step in (1, 2, 5) if step * power <= width / 4 * (1 + 1e-9))
    footer: dict[str, Any] = {"transform": ax.transAxes, "fontsize": LABEL_SIZE, "va": "bottom"}
    x, y = left + 0.03 * width, bottom + 0.025 * width * shape
    ax.plot([x, x + length], [y, y], color=BLACK, linewidth=2, solid_capstyle="butt")
    ax.text(0.03, 0.04, f"{length:g} in {unit}", **footer)
    if stress is not None:
        ax.text(0.97, 0.04, f"stress {stress:.4f}", ha="right", **footer)


def coincident(points: ArrayLike, tolerance: float = 1e-4) -> list[np.ndarray]:
    """Group the rows that lie within `tolerance`, as a share of the map, of a group's first."""
    xy = np.asarray(points, dtype=float)
    radius = tolerance * np.ptp(xy, axis=0).max()
    free = np.ones(len(xy), dtype=bool)
    groups = []
    for i in range(len(xy)):
        if free[i]:
            groups.append(np.flatnonzero(free & (np.linalg.norm(xy - xy[i], axis=1) <= radius)))
            free[groups[-1]] = False
    return groups


def label_points(
    ax: Axes,
    points: ArrayLike,
    labels: Sequence[str],
    *,
    avoid: ArrayLike | None = None,
    colours: Sequence[str] | None = None,
    footer: bool = True,
) -> list[int]:
    """Write labels clear of each other and of the points. Return those that found no room."""
    xy = np.asarray(points, dtype=float).reshape(-1, 2)
    others = xy if avoid is None else np.vstack([xy, np.asarray(avoid, dtype=float)])
    bottom, top = ax.get_ylim()
    # The most crowded points choose first, while there is still room near them.
    on_page = ax.transData.transform(xy)
    order = np.argsort(
        cdist(on_page, on_page).clip(max=ax.bbox.width / 5).sum(axis=1), kind="stable"
    )
    for margin, keep_off_lines in (0.012, True), (0.007, True), (0.007, False):
        before = {*ax.texts, *ax.lines}
        places, *_ = textalloc.allocate(
            ax,
            xy[order, 0],
            xy[order, 1],
            [labels[i] for i in order],
            x_scatter=others[:, 0],
            y_scatter=others[:, 1],
            ylims=(bottom + footer * _FOOTER * (top - bottom), top),
            textsize=LABEL_SIZE,
            textcolor=BLACK if colours is None else [colours[i] for i in order],
            linecolor="#999999",
            linewidth=0.5,
            margin=margin,
            min_distance=0.016,
            max_distance=0.4,
            nbr_candidates=800,
            avoid_label_lines_overlap=keep_off_lines,
            draw_all=False,
            parse_math=False,
        )
        unplaced = sorted(int(i) for i, place in zip(order, places, strict=True) if place is None)
        if not unplaced or not keep_off_lines:
            break
        for artist in {*ax.texts, *ax.lines} - before:
            artist.remove()
    return unplaced
