"""Writes docs/reference/ from the docstrings and from the parser of the command."""
