"""Load every page of a site in headless Chromium: `python tools/check_site.py FOLDER`."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, sync_playwright

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE = {"width": 390, "height": 800}

INSPECT = r"""async () => {
    await window.MathJax?.startup?.promise;
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = (document.querySelector("article") ?? document.body).cloneNode(true);
    prose.querySelectorAll("pre, code, script, style, .math").forEach(node => node.remove());
    return {
        ids: all("[id]").map(node => node.id),
        links: all("a[href]").map(node => node.href),
        faults: [
            ...all("img").filter(i => !i.naturalWidth).map(i => `broken image ${i.src}`),
            ...all("article img").filter(i => !i.alt || /\.png$/.test(i.alt))
                .map(i => `no alt text for ${i.src}`),
            ...all(".math").filter(m => !m.querySelector("mjx-container")
                || m.querySelector("mjx-merror, mjx-mtext[style*='red']"))
                .map(m => `unrendered maths ${m.textContent}`),
            ...(prose.textContent.match(/\$\$|\\[a-z]+\{|\{[a-z:]+\}`|\]\(\S+\)/g) ?? [])
                .map(text => `raw markup ${text}`),
            ...(document.documentElement.scrollWidth > innerWidth ? ["wider than a phone"] : []),
        ],
    };
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def find_chromium() -> str | None:
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next((path for name in names if name and (path := shutil.which(name))), None)


def check(site: Path) -> list[str]:
    """Return what is wrong with the site's pages."""
    paths = [path.relative_to(site) for path in sorted(site.rglob("*.html"))]
    pages = [path.as_posix() for path in paths if not path.parts[0].startswith("_")]
    if not pages:
        return [f"{site} has no pages. Run `make book` first."]
    handler = partial(QuietHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/"
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_BROWSER)
        seen = {page: visit(browser, home, page) for page in pages}
        server.shutdown()
    return [
        f"{page}: {fault}"
        for page, found in seen.items()
        for fault in [*found["faults"], *broken_links(found["links"], site, home, seen)]
    ]


def visit(browser: Browser, home: str, page: str) -> dict:
    faults: list[str] = []

    def refuse(route) -> None:
        faults.append(f"request to another host, {route.request.url}")
        route.abort()

    tab = browser.new_page(viewport=PHONE)
    tab.route(lambda url: not url.startswith(home), refuse)
    tab.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    tab.on(
        "console", lambda log: log.type != "error" or faults.append(f"{log.text} {log.location}")
    )
    tab.goto(home + page, wait_until="networkidle")
    found = tab.evaluate(INSPECT)
    tab.close()
    return found | {"faults": faults + found["faults"]}


def broken_links(links: list[str], site: Path, home: str, seen: dict) -> Iterator[str]:
    for link in dict.fromkeys(link for link in links if link.startswith(home)):
        address = urlsplit(link)
        path, anchor = unquote(address.path[1:]), unquote(address.fragment)
        if not (site / path).exists() or (
            anchor and anchor not in seen.get(path, {"ids": []})["ids"]
        ):
            yield f"broken link {link.removeprefix(home)}"


if __name__ == "__main__":
    if find_chromium() is None:
        sys.exit("Chromium was not found. Install it, or set CHROMIUM to its path.")
    problems = check(Path(sys.argv[1]))
    print("\n".join(problems) or "Every page loads, with no broken link, image, maths or script.")
    sys.exit(bool(problems))
