"""Give each named figure its downloads, a BibTeX entry, and points that answer the pointer."""

import json
import os
from collections import defaultdict
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

FORMATS = {"svg": "SVG", "pdf": "PDF", "png": "PNG", "csv": "CSV", "tex": "LaTeX", "bib": "BibTeX"}
MAX_LINES_IN_TIP = 8


def setup(app: Sphinx) -> dict:
    app.connect("doctree-read", equip_figures)
    app.connect("env-updated", warn_of_lost_figures)
    return {"parallel_read_safe": True}


def equip_figures(app: Sphinx, doctree: nodes.document) -> None:
    folder = Path(os.environ["CPSLIB_FIGURES"])
    address = "../" * app.env.docname.count("/") + folder.name
    for figure in doctree.findall(nodes.figure):
        name = figure["ids"][0] if figure["ids"] else ""
        hover = folder / f"{name}.hover.json"
        if not hover.exists():
            continue
        manifest = json.loads((folder / "manifest.json").read_text())
        (folder / f"{name}.bib").write_text(bibtex(name, manifest), encoding="utf-8")
        links = " · ".join(
            f'<a href="{address}/{name}.{ending}" download>{label}</a>'
            for ending, label in FORMATS.items()
            if (folder / f"{name}.{ending}").exists()
        )
        line = f'<p class="figure-files"><a href="#{name}"><code>{name}</code></a> {links}</p>'
        figure += nodes.legend("", html(line))

        image = next(figure.findall(nodes.image))
        spots = hot_spots(json.loads(hover.read_text()))
        place = image.parent.index(image)
        image.parent.insert(place + 1, html(f"{spots}</div>"))
        image.parent.insert(place, html('<div class="hoverable">'))
        hover.unlink()


def warn_of_lost_figures(app: Sphinx, env: object) -> None:
    for path in Path(os.environ["CPSLIB_FIGURES"]).glob("*.hover.json"):
        logging.getLogger(__name__).warning(
            "No figure has the anchor %s. Give it in the cell's metadata, and to no heading.",
            path.name.removesuffix(".hover.json"),
        )


def html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def hot_spots(points: list[tuple[float, float, str]]) -> str:
    """Lay an unseen target on each point. Points in one place share it."""
    places = defaultdict(list)
    for x, y, text in points:
        places[round(x, 3), round(y, 3)].append(text)
    spots = []
    for (x, y), texts in places.items():
        if len(texts) > MAX_LINES_IN_TIP + 1:
            texts = [*texts[:MAX_LINES_IN_TIP], f"and {len(texts) - MAX_LINES_IN_TIP} more"]
        tip = escape("\n".join(texts))
        side = "left" if x > 0.5 else "right"
        place = f'class="spot {side}" style="left:{x:.1%};top:{y:.1%}"'
        spots.append(f'<span {place} tabindex="-1" data-tip="{tip}"></span>')
    return "".join(spots)


def bibtex(name: str, manifest: dict) -> str:
    kind, _, number = name.removeprefix("paper-").partition("-")
    commit = f", commit {manifest['commit'][:12]}" if manifest["commit"] else ""
    commit += " with local changes" * manifest["uncommitted_changes"]
    note = f"Version {manifest['versions']['cpslib']}{commit}. CC BY 4.0"
    if name.startswith("paper-"):
        note = (
            f"Reproduces {kind.title()}~{number} of P{{\\c{{e}}}}kalska, Duin and Skurichina, "
            f"MCS 2002, LNCS 2364, pp.~137--148. {note}"
        )
    fields = {
        "author": "{The cpslib contributors}",
        "title": f"{{The Classifier Projection Space}}: an executable edition, figure {{{name}}}",
        "year": manifest["date"][:4],
        "note": note,
    }
    body = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items())
    return f"@misc{{cps-{name},\n{body}}}\n"
