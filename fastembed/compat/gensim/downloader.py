"""Nothing is downloaded. Many programs import this module without using it, so that much works."""

from ._lacks import DOWNLOAD
from ._unsupported import lacking

__getattr__ = lacking(__name__, dict.fromkeys(["info", "load"], DOWNLOAD))
