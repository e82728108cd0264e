"""The paper's claims, and the verdicts that the stored splits give."""

import pandas as pd

from cpslib.paper.claims._catalogue import CLAIMS

__all__ = ["CLAIMS", "verdicts"]


def verdicts() -> pd.DataFrame:
    """Judge every claim on the stored splits.

    Returns
    -------
    DataFrame
        One row a claim, by `id`: its `section` and `claim`; the `verdict`; in how many of the
        `splits` it `held`, as a `share` with the 95% Wilson interval `low` to `high`; and in
        `changes_with`, the alternatives under which the verdict is another.
    """
    stored = {claim.study.name: claim.study for claim in CLAIMS.values()}
    rows_of = {name: study.stored() for name, study in stored.items()}
    judged = {}
    for claim in CLAIMS.values():
        rows = rows_of[claim.study.name]
        outcome = claim.judge(rows)
        others = {name: claim.judge(rows, name)["verdict"] for name in claim.alternatives(rows)}
        changes = "; ".join(name for name, other in others.items() if other != outcome["verdict"])
        about = {"section": claim.section, "claim": claim.wording}
        judged[claim.id] = about | outcome | {"changes_with": changes}
    return pd.DataFrame.from_dict(judged, orient="index").rename_axis("id")
