"""gensim's models."""
