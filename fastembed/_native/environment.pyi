def variable(name: bytes) -> str:
    """Its value, or "". `os.environ` takes ten times as long to say that one is not set."""
