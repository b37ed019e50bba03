"""One self-contained page about a topic model."""

from .page import Report, build_report

__all__ = ["Report", "build_report"]
