import re
from pathlib import Path

from cpslib.paper import COMBINER_STUDIES, CombinerComparison
from cpslib.paper.claims import verdict_summary

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_count_of_verdicts_is_the_computed_one():
    assert verdict_summary().removesuffix(".") in README


def test_the_finding_on_combiners_is_that_of_the_stored_study():
    rows = [COMBINER_STUDIES[data].stored() for data in ("mfeat", "ionosphere", "digits")]
    results = CombinerComparison(*rows)
    assert (results.difference("cluster", "stacking")["verdict"] == "tie").mean() > 0.5
    for literal in "cluster unweighted", "projection by rank":
        assert (results.difference(literal, "stacking")["verdict"] == "loss").mean() > 0.5


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], {})
    assert "stress" in capsys.readouterr().out
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")
