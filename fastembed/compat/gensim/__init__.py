"""gensim 4's modules, classes and defaults on fastembed's kernels (docs/migrating.md)."""
