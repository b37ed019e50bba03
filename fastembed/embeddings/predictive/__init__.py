"""Models that learn by predicting words, on the one word2vec kernel."""
