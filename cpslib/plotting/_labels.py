"""Labels beside points, clear of each other."""

from collections.abc import Sequence

import numpy as np
import textalloc
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from cpslib.plotting._canvas import FOOTER, LABEL_SIZE

# The space kept round a label, and whether it must keep off earlier labels' leader lines.
_ATTEMPTS = (
    (0.022, True),
    (0.016, True),
    (0.012, True),
    (0.009, True),
    (0.006, True),
    (0.006, False),
)


def label_points(
    ax: Axes,
    points: ArrayLike,
    labels: Sequence[str],
    *,
    avoid: ArrayLike | None = None,
    footer: bool = True,
) -> list[int]:
    """Write labels clear of each other, of the points and of those in `avoid`.

    With `footer`, the strip that holds a map's scale bar stays free. Returns the positions of the
    labels that found no room.
    """
    xy = np.asarray(points, dtype=float).reshape(-1, 2)
    others = xy if avoid is None else np.vstack([xy, np.asarray(avoid, dtype=float)])
    bottom, top = ax.get_ylim()
    # The most crowded points choose first, while there is still room near them.
    on_page = ax.transData.transform(xy)
    order = np.argsort(cdist(on_page, on_page).clip(max=ax.bbox.width / 5).sum(1), kind="stable")
    before = annotations(ax)

    def place(margin: float, keep_off_lines: bool) -> list[int]:
        remove_since(ax, before)
        places, *_ = textalloc.allocate(
            ax,
            xy[order, 0],
            xy[order, 1],
            [labels[i] for i in order],
            x_scatter=others[:, 0],
            y_scatter=others[:, 1],
            ylims=(bottom + footer * FOOTER * (top - bottom), top),
            textsize=LABEL_SIZE,
            linecolor="#555555",
            linewidth=0.5,
            margin=margin,
            min_distance=margin + 0.006,
            max_distance=0.4,
            nbr_candidates=800,
            avoid_label_lines_overlap=keep_off_lines,
            draw_all=False,
            parse_math=False,
        )
        return sorted(int(i) for i, found in zip(order, places, strict=True) if found is None)

    faults = []
    for attempt in _ATTEMPTS:
        faults.append((len(place(*attempt)), count_struck_labels(ax, before)))
        if not any(faults[-1]):
            return []
    return place(*_ATTEMPTS[faults.index(min(faults))])


def annotations(ax: Axes) -> set[Artist]:
    return {*ax.texts, *ax.lines}


def remove_since(ax: Axes, before: set[Artist]) -> None:
    for artist in annotations(ax) - before:
        artist.remove()


def count_struck_labels(ax: Axes, before: set[Artist]) -> int:
    """Count the new labels that a leader line runs through, which makes both hard to follow."""
    new_lines = [line for line in ax.lines if line not in before]
    leaders = [line.get_transform().transform_path(line.get_path()) for line in new_lines]
    boxes = [text.get_window_extent().padded(-2) for text in ax.texts if text not in before]
    return sum(any(path.intersects_bbox(box, filled=False) for path in leaders) for box in boxes)
