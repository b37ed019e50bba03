"""Word2vec and LDA on several machines, through Ray (docs/how-to/distributed.md).

The names in `__all__` are the public interface. Every module below this one is private.
"""

from ..basics.errors import require_extra as _require_extra

_require_extra("ray", "ray")

from .fitting import fit

__all__ = ["fit"]
