"""The folder of results, whose files change all together or not at all."""

import shutil
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from cpslib.cli._signals import handling

RESULTS = ("dissimilarity.csv", "map.csv", "map.png", "map.svg", "map.pdf", "report.html")


def check_folder(out: Path, inputs: Sequence[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file. Give --out a folder.")
    for target in (out / name for name in RESULTS):
        if target.is_dir():
            raise ValueError(f"{target} is a folder, where a result belongs. Give another --out.")
        if target.exists() and any(path.exists() and path.samefile(target) for path in inputs):
            raise ValueError(f"{target} is an input, and would be overwritten. Give another --out.")


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a scratch folder for the results, and move them into `out` if all goes well."""
    made = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".unfinished-", dir=out))
    except OSError as error:
        raise ValueError(f"cannot write in {out}: {error.strerror}. Give another --out.") from error
    try:
        yield scratch
        with handling(signal.SIG_IGN):
            _swap(scratch, out)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):  # Only empty folders go, so only after a failure.
            for folder in made:
                folder.rmdir()


def _swap(scratch: Path, out: Path) -> None:
    """Move the new files in. If one cannot move, as when Excel holds it, put the old ones back."""
    moves = [(out / name, scratch / f"old-{name}") for name in RESULTS if (out / name).exists()]
    moves += [(scratch / name, out / name) for name in RESULTS]
    for done, (source, target) in enumerate(moves):
        try:
            source.replace(target)
        except OSError:
            for origin, moved in reversed(moves[:done]):
                moved.replace(origin)
            raise
