"""Prints what pyproject.toml requires, a line each, so that CI need not repeat it."""

import argparse
import re
from pathlib import Path

import tomllib

text = Path("pyproject.toml").read_text()
settings = tomllib.loads(text)
groups = settings["project"]["optional-dependencies"] | {
    "build-system": settings["build-system"]["requires"],
    "dependencies": settings["project"]["dependencies"],
    "pythons": re.findall(r"Python :: (3\.\d+)", text),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="+", choices=groups)
parser.add_argument("--lowest", action="store_true", help="pin each to its lower bound")
arguments = parser.parse_args()
for group in arguments.groups:
    for requirement in groups[group]:
        print(requirement.replace(">=", "==", 1) if arguments.lowest else requirement)
