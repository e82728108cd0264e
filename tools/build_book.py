"""Run every notebook afresh and render the book into _build/html."""

import json
import os
import platform
import shutil
import subprocess
import sys
from datetime import date
from importlib.metadata import version
from pathlib import Path

# Its first import may write a notice, which in a notebook would fail the build.
import matplotlib.font_manager  # noqa: F401

from cpslib.datasets import _uci, _vistex

PACKAGES = ("cpslib", "numpy", "scipy", "scikit-learn", "pandas", "matplotlib", "jupyter-book")


def build(root: Path) -> int:
    site = root / "_build" / "html"
    figures = site / "figures"
    shutil.rmtree(root / "_build", ignore_errors=True)
    figures.mkdir(parents=True)
    (figures / "manifest.json").write_text(json.dumps(manifest(root), indent=2) + "\n")
    environment = os.environ | {
        "CPSLIB_FIGURES": str(figures),
        # The notebooks' kernel is the first python on the path.
        "PATH": str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"],
    }
    if os.environ.get("CPSLIB_DATA"):  # A notebook runs in its own folder.
        environment["CPSLIB_DATA"] = os.path.abspath(os.path.expanduser(os.environ["CPSLIB_DATA"]))
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    command = [*jupyter_book, "build", str(root), "--warningiserror", "--keep-going"]
    if status := subprocess.run(command, env=environment).returncode:
        print("The book was not built: see the warnings and errors above.", file=sys.stderr)
        return status
    print(f"The book is ready. Open {site / 'index.html'}")
    return 0


def manifest(root: Path) -> dict:
    return {
        "seed": 0,
        "commit": git(root, "rev-parse", "HEAD") or None,
        "uncommitted_changes": bool(git(root, "status", "--porcelain", "--untracked-files=no")),
        "date": git(root, "log", "-1", "--format=%cs") or date.today().isoformat(),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "data_sha256": _uci.HASHES | _vistex.HASHES,
    }


def git(root: Path, *arguments: str) -> str:
    if not shutil.which("git") or not (root / ".git").exists():
        return ""
    result = subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True)
    return result.stdout.strip() if result.returncode == 0 else ""


if __name__ == "__main__":
    sys.exit(build(Path(sys.argv[1]).resolve() if sys.argv[1:] else Path(__file__).parents[1]))
