"""A map of named classifiers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cpslib.plotting._canvas import (
    BLACK,
    LABEL_SIZE,
    coincident,
    draw_points,
    frame_map,
    group_style,
    label_points,
    new_axes,
)


def plot_map(
    embedding: pd.DataFrame,
    ax: Axes | None = None,
    *,
    stress: float | None = None,
    unit: str = "disagreement",
    accuracy: pd.Series | None = None,
    groups: Mapping | None = None,
) -> Axes:
    """Draw named points with equal scales, a scale bar and labels that do not overlap.

    Parameters
    ----------
    embedding : DataFrame, (n, n_components)
        One row a point. The first two axes are drawn, and a row "TRUE" is a star.
    ax : Axes, optional
        Where to draw. By default, in a new figure.
    stress : float, optional
        Printed in the corner.
    unit : str
        What the scale bar measures.
    accuracy : Series, optional
        Added to the labels, as percentages.
    groups : mapping, optional
        The name of each point's group, which sets its colour and shape.
    """
    ax = new_axes(ax)
    names = embedding.index
    xy = np.column_stack([embedding.to_numpy(float), np.zeros(len(names))])[:, :2]
    texts = [
        str(name) if accuracy is None or name == "TRUE" else f"{name} {accuracy[name]:.1%}"
        for name in names
    ]
    is_true = np.array([name == "TRUE" for name in names])
    group_of = np.array([(groups or {}).get(name, "") for name in names])
    for index, group in enumerate(dict.fromkeys(group_of[~is_true])):
        members = np.flatnonzero((group_of == group) & ~is_true)
        draw_points(ax, xy[members], [texts[i] for i in members], label=group, **group_style(index))
    if is_true.any():
        draw_points(ax, xy[is_true], ["TRUE"], color=BLACK, marker="*", s=150, zorder=2.5)
    frame_map(ax, xy, stress=stress, unit=unit)
    if groups:
        ax.legend(
            loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False, fontsize=LABEL_SIZE
        )
    shared = coincident(xy)
    labels = ["\n".join(texts[i] for i in members) for members in shared]
    label_points(ax, xy[[members[0] for members in shared]], labels)
    return ax
