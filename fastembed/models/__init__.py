"""What every model shares: its options, its fitted state, and how that is saved."""
