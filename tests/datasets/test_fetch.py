import hashlib
import io
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cpslib.datasets import _fetch
from cpslib.datasets._fetch import Address, fetch

CONTENT = b"1,2,3\n" * 1000


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(zipfile.ZipInfo("inner/numbers"), content)
    return archive.getvalue()


PAGES = {
    "/good": CONTENT,
    "/cut-off": CONTENT,
    "/html": b"<html>Please sign in</html>",
    "/good.zip": zipped(CONTENT),
    "/changed.zip": zipped(b"other"),
}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.send_response(200 if self.path in PAGES else 503)
        self.send_header("Content-Length", str(len(PAGES.get(self.path, b""))))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        body = PAGES.get(self.path, b"")
        self.wfile.write(body[:2000] if self.path == "/cut-off" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CPSLIB_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(_fetch.pooch, "os_cache", lambda name: tmp_path / "cache")
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def server(folder, monkeypatch):
    monkeypatch.setenv("CPSLIB_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(_fetch, "_last_probe", {})
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def get(server, *pages):
    addresses = [
        Address(server.url + page, sha256(PAGES[page]) if page.endswith(".zip") else None)
        for page in pages
    ]
    return fetch("numbers", sha256(CONTENT), addresses)


def test_a_good_cache_makes_no_request(server, folder):
    (folder / "numbers").write_bytes(CONTENT)
    assert get(server, "/good") == folder / "numbers"
    assert server.requests == []


@pytest.mark.parametrize("second", ["/good", "/good.zip"])
@pytest.mark.parametrize("first", ["/down", "/html", "/cut-off"])
def test_the_second_address_serves_when_the_first_fails(server, folder, first, second, capfd):
    assert get(server, first, second).read_bytes() == CONTENT
    assert os.listdir(folder) == ["numbers"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("page", ["/down", "/html", "/cut-off", "/changed.zip"])
def test_a_failed_download_leaves_nothing(server, folder, page):
    assert get(server, page) is None
    assert os.listdir(folder) == []


def test_a_damaged_file_is_never_used_and_is_replaced(server, folder, caplog):
    (folder / "numbers").write_bytes(CONTENT[:-1])
    assert get(server, "/down") is None
    assert "damaged" in caplog.text
    assert get(server, "/good").read_bytes() == CONTENT


def test_offline_makes_no_request(server, monkeypatch):
    monkeypatch.setenv("CPSLIB_OFFLINE", "1")
    assert get(server, "/good") is None
    assert server.requests == []


def test_a_read_only_folder_sends_downloads_to_the_cache(server, folder, monkeypatch):
    monkeypatch.setattr(_fetch.os, "access", lambda path, mode: False)  # Root ignores chmod.
    assert get(server, "/good") == folder.parent / "cache" / "numbers"
    assert os.listdir(folder) == []


def test_a_silent_host_is_waited_for_once_for_all_files(server, monkeypatch):
    asked, release = [], threading.Event()

    def hang(url, timeout):
        asked.append(url)
        release.wait()

    monkeypatch.setattr(_fetch.requests, "head", hang)
    monkeypatch.setattr(_fetch, "_PATIENCE_SECONDS", 0.2)
    found = [get(server, "/good", "/good.zip") for _ in range(5)]
    release.set()
    assert found == [None] * 5
    assert len(asked) == 1
