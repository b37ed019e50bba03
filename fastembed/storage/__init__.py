"""The model file, and writing files safely."""

from .atomic import replacing
from .contents import Contents, as_json
from .model_file import read_contents, write_contents

__all__ = ["Contents", "as_json", "read_contents", "replacing", "write_contents"]
