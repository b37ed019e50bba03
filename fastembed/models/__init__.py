"""The protocol of every model: fitting, its state, checkpoints and scikit-learn."""
