"""Questions about fitted topics: coherence, and tables of documents and groups."""
