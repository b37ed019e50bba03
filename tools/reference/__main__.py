"""python -m tools.reference"""

from fastembed.basics.errors import MissingExtraError

from .markdown import DOCS
from .pages import PACKAGES, pages_of

for package in PACKAGES:
    try:
        for name, text in pages_of(package).items():
            (DOCS / "reference" / name).write_text(text, "utf-8", newline="\n")
    except MissingExtraError:
        print(f"The pages of {package} stay as they are, since its extra is not installed.")
