"""The verdicts on all the claims, as data and as a table for readers."""

import pandas as pd

from cpslib.paper.claims._catalogue import CLAIMS


def verdicts(ids: str = "") -> pd.DataFrame:
    """Judge the claims on the stored splits.

    Parameters
    ----------
    ids : str
        Keep only the claims whose id starts with this.

    Returns
    -------
    DataFrame
        One row a claim, by `id`: its `section` and `claim`; the `verdict`; in how many of the
        `splits` it `held`, as a `share` with the 95% Wilson interval `low` to `high`; and in
        `changes_with`, the alternatives under which the verdict is another.
    """
    judged = {}
    for claim in (claim for claim in CLAIMS.values() if claim.id.startswith(ids)):
        rows = claim.rows()
        outcome = claim.judge(rows)
        others = {name: claim.judge(rows, name)["verdict"] for name in claim.alternatives(rows)}
        changes = "; ".join(name for name, other in others.items() if other != outcome["verdict"])
        about = {"section": claim.section, "claim": claim.wording}
        judged[claim.id] = about | outcome | {"changes_with": changes}
    if not judged:
        raise ValueError(f"No claim's id starts with {ids!r}. The ids are {', '.join(CLAIMS)}.")
    return pd.DataFrame.from_dict(judged, orient="index").rename_axis("id")


def verdict_table(ids: str = "", *, page: str = "claims.ipynb") -> pd.DataFrame:
    """Return :func:`verdicts` in brief, as Markdown that links each claim to its test on `page`."""
    rows = {
        f"[{id_}]({page}#{id_.lower()})": {
            "In brief": row["claim"],
            "Splits": f"{row['held']}/{row['splits']}",
            "Verdict": f"**{row['verdict']}**" + " (hangs on a choice)" * bool(row["changes_with"]),
        }
        for id_, row in verdicts(ids).to_dict("index").items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Claim")


def verdict_summary() -> str:
    """Count the verdicts, in a sentence of Markdown."""
    counts = verdicts()["verdict"].value_counts()
    holds, in_part, fails = (counts.get(v, 0) for v in ("holds", "holds in part", "does not hold"))
    return (
        f"Of {counts.sum()} claims that we draw from the paper, **{holds} hold, "
        f"{in_part} hold in part and {fails} do not hold**."
    )
