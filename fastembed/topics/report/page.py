"""Puts the report's data, style and script into one page."""

import html
import json
import os
from importlib.resources import files
from string import Template

from ...corpus.wording import Texts
from ...files.atomic import replacing
from ..analysis.names import Labels
from ..fitted import FittedTopics
from .data import report_data

_SCRIPTS = [
    *("elements", "model", "spelling", "axes", "stability"),  # what the parts of the page share
    *("names", "export", "search", "list", "map", "words", "prevalence", "trend", "quotes"),
    *("convergence", "start"),
]
"""They share one scope, in this order."""


class Report:
    """The web page that a topic model's `report` builds. A notebook shows it inline.

    Attributes:
        html: The whole page, as a string.
    """

    def __init__(self, page: str) -> None:
        self.html = page

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file."""
        with replacing(path) as draft:
            draft.write_text(self.html, "utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the notebook's styles and scripts apart from the page's.
        return (
            '<iframe title="Topic report" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:860px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Report of {len(self.html):,} characters>"


def build_report(
    fit: FittedTopics, trace: list[float], texts: Texts | None, labels: Labels
) -> Report:
    data = json.dumps(report_data(fit, trace, texts, labels), separators=(",", ":"))
    page = Template(_asset("page.html")).substitute(
        css=_asset("page.css"),
        js="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
        data=data.replace("<", "\\u003c"),  # so that no text can close the element that holds it
    )
    return Report(page)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")
