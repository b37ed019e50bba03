"""Puts the generated tables between their marks in the README and the manual."""

import json
import re
from pathlib import Path

from .results import Results
from .tables import BLOCKS

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "docs" / "benchmarks.json"
CHART = ROOT / "docs" / "images" / "race.svg"
PAGES = ROOT / "README.md", ROOT / "docs" / "benchmarks.md"
MARKS = re.compile(r"(<!-- generated: (.+?) -->).*?(<!-- end of generated -->)", re.DOTALL)


def read_results():
    return Results(**json.loads(RESULTS.read_text("utf-8")))


def filled(text, results):
    return MARKS.sub(lambda mark: f"{mark[1]}\n\n{BLOCKS[mark[2]](results)}\n\n{mark[3]}", text)


def write_pages(results):
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8"), results), "utf-8")
