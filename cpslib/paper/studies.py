"""Every study, and the command that reruns them: `python -m cpslib.paper.studies [NAME...]`."""

import argparse
import time

from cpslib.paper._collapse import COLLAPSE_STUDY
from cpslib.paper._combiner_study import COMBINER_STUDIES
from cpslib.paper._coverage import COVERAGE_STUDY
from cpslib.paper._study import Study
from cpslib.paper._texture_study import TEXTURE_STUDY
from cpslib.paper.claims import _ionosphere, _mfeat, _objects

_ALL = [
    _mfeat.STUDY,
    COLLAPSE_STUDY,
    _ionosphere.STUDY,
    TEXTURE_STUDY,
    _objects.STUDY,
    *COMBINER_STUDIES.values(),
    COVERAGE_STUDY,
]
STUDIES: dict[str, Study] = {study.name: study for study in _ALL}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rerun studies and store their rows.")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--jobs", type=int, default=-1, help="workers; by default one a core")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(STUDIES):
        parser.error(f"no study is named {min(unknown)}. Use any of: {', '.join(STUDIES)}")
    for name in arguments.names or STUDIES:
        started = time.monotonic()
        STUDIES[name]._store(arguments.jobs)
        print(f"{name}: {len(STUDIES[name].seeds)} splits in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
