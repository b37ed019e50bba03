"""Latent semantic indexing, by a truncated singular value decomposition."""
