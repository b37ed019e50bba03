"""The model file, and writing files safely."""

from .atomic import replacing
from .contents import Contents
from .model_file import read_contents, write_contents

__all__ = ["Contents", "read_contents", "replacing", "write_contents"]
