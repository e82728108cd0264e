"""Undo two things that Jupyter Book does whatever its settings say."""

from sphinx.application import Sphinx
from sphinx.config import Config


def setup(app: Sphinx) -> dict:
    app.connect("config-inited", unnumber_figures, priority=900)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}


def unnumber_figures(app: Sphinx, config: Config) -> None:
    """Figures have names, not numbers, so that "Fig. 2" always means the paper's."""
    config.numfig = False


def drop_thebe(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """The book runs no live code, and Thebe's script is added twice, which is a script error."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}".lower()
    ]
