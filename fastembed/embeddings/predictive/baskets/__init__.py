"""Recommending: which items belong with those of a basket."""
