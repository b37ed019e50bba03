"""Users' files: reading them, replacing them safely, and tables and plots to write."""
