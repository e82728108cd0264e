"""Find a file on disk or download it, and never hand over a damaged one."""

import hashlib
import logging
import os
import tempfile
import time
import warnings
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urlsplit

import requests
from tqdm import tqdm

with warnings.catch_warnings():
    # In a notebook pooch's import of tqdm.auto asks for widgets, which our bar does not use.
    warnings.filterwarnings("ignore", message="IProgress not found")
    import pooch

BUNDLED = Path(__file__).parent / "bundled"
logger = logging.getLogger("cpslib.datasets")

_PATIENCE_SECONDS = 4
_RETRY_HOST_AFTER_SECONDS = 60
_last_probe: dict[str, tuple[float, bool]] = {}


@dataclass(frozen=True)
class Address:
    """Where a file is served, alone or inside a zip archive with a hash of its own."""

    url: str
    archive_sha256: str | None = None


def fetch(name: str, sha256: str, addresses: Sequence[Address]) -> Path | None:
    """Return the path of a verified copy of `name`, or None if there is none to be had."""
    folder = Path(os.environ.get("CPSLIB_DATA") or pooch.os_cache("cpslib")).expanduser()
    if _is_intact(folder / name, sha256):
        return folder / name
    path = (folder if _is_writable(folder / name) else Path(pooch.os_cache("cpslib"))) / name
    if path != folder / name and _is_intact(path, sha256):
        return path
    if os.environ.get("CPSLIB_OFFLINE", "") not in ("", "0"):
        return None
    for address in addresses:
        if not _answers(address.url):
            continue
        try:
            _download(address, path, sha256)
            return path
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            logger.info("Could not get %s from %s: %s", name, address.url, error)
    return None


def _is_intact(path: Path, sha256: str) -> bool:
    try:
        intact = hashlib.sha256(path.read_bytes()).hexdigest() == sha256
    except OSError:
        return False
    if not intact:
        logger.warning("%s is damaged (its hash is wrong) and will not be used.", path)
    return intact


def _is_writable(path: Path) -> bool:
    nearest = next(folder for folder in path.absolute().parents if os.path.exists(folder))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def _answers(url: str) -> bool:
    """Ask a host once for all its files, in a thread because a name look-up has no timeout."""
    host = urlsplit(url).netloc
    when, answered = _last_probe.get(host, (-float("inf"), False))
    if time.monotonic() - when > _RETRY_HOST_AFTER_SECONDS:
        reply = Event()

        def ask() -> None:
            with suppress(requests.RequestException):
                requests.head(url, timeout=_PATIENCE_SECONDS)
                reply.set()

        probe = Thread(target=ask, daemon=True)
        probe.start()
        probe.join(_PATIENCE_SECONDS)
        answered = reply.is_set()
        _last_probe[host] = time.monotonic(), answered
    return answered


def _download(address: Address, path: Path, sha256: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    bar = tqdm(desc=path.name, total=1, unit="B", unit_scale=True, disable=None, leave=False)
    downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_PATIENCE_SECONDS)
    # The file takes its real name only once it is whole and verified.
    with bar, tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        source = pooch.create(
            scratch,
            base_url="",
            registry={"download": address.archive_sha256 or sha256},
            urls={"download": address.url},
        )
        pooch_logger = pooch.get_logger()
        level = pooch_logger.level
        pooch_logger.setLevel(logging.WARNING)  # Its notes would land in notebook outputs.
        try:
            ready = Path(source.fetch("download", downloader=downloader))
        finally:
            pooch_logger.setLevel(level)
        if address.archive_sha256:
            ready.write_bytes(_unpack(ready, path.name, sha256))
        ready.replace(path)


def _unpack(archive: Path, name: str, sha256: str) -> bytes:
    with zipfile.ZipFile(archive) as files:
        for member in files.namelist():
            if Path(member).name == name:
                content = files.read(member)
                if hashlib.sha256(content).hexdigest() == sha256:
                    return content
    raise ValueError(f"the archive holds no intact {name}")
