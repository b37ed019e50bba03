"""What the examples in the manual of gensim import."""
