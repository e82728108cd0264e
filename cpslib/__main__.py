"""`python -m cpslib` is the `cpslib` command."""

from cpslib.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
