"""Scripts that build the project, and are no part of the package."""
