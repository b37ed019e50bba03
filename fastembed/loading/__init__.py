"""Opens what was saved or pickled."""
