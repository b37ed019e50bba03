"""A fit, apart from any model: its documents, its plan, the loop that runs it, and checkpoints."""
