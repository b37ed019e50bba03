"""A MkDocs hook that takes the site's menu from the manual's front page, so the two agree."""

import re
from pathlib import Path
from typing import Any

_ENTRY = re.compile(r"^(###?) (.+)|\[([^\]]+)\]\(([\w/-]+\.md)\)", re.MULTILINE)


def on_config(config: Any) -> None:
    front_page = Path(config.docs_dir, "README.md").read_text("utf-8")
    menu: list[Any] = [{"Home": "README.md"}]
    part, section = [], []
    for level, heading, title, page in _ENTRY.findall(front_page):
        if level == "##":
            part = section = []
            menu.append({heading: part})
        elif level:
            section = []
            part.append({heading: section})
        else:
            section.append({title.strip("`"): page})
    config.nav = menu
