"""Runs the tests that ship with the installed gensim against `fastembed.compat.gensim`."""
