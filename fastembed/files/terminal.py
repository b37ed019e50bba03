"""Users' text in a form that cannot move a terminal's cursor, recolour it or reorder its lines."""

import re

# C0 and C1 codes but for the tab, and the marks that override the direction of text.
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(line: str) -> str:
    """Spells control characters as Python does in a string literal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], line)
