"""python -m tools.reference"""

from pathlib import Path

from fastembed.basics.errors import MissingExtraError

from .pages import PACKAGES, pages_of

FOLDER = Path(__file__).parents[2] / "docs/reference"

for package in PACKAGES:
    try:
        for name, text in pages_of(package).items():
            (FOLDER / name).write_text(text, "utf-8", newline="\n")
    except MissingExtraError:
        print(f"The pages of {package} stay as they are, since its extra is not installed.")
