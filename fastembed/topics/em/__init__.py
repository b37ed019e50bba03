"""pLSI and variational LDA, which share one expectation step."""
