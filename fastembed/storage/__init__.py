"""The model file."""

from .contents import Contents, as_json, json_tensor
from .model_file import is_model_file, read_contents, starts_model_file, write_contents

__all__ = [
    "Contents",
    "as_json",
    "is_model_file",
    "json_tensor",
    "read_contents",
    "starts_model_file",
    "write_contents",
]
