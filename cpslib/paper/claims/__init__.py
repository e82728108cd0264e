"""The paper's claims, and the verdicts that the stored splits give."""

from cpslib.paper.claims._catalogue import CLAIMS
from cpslib.paper.claims._verdicts import verdict_summary, verdict_table, verdicts

__all__ = ["CLAIMS", "verdict_summary", "verdict_table", "verdicts"]
