from typing import Any

from ..basics.arrays import Longs

def decode_words(text: bytes, starts: Longs, stops: Longs) -> list[str]: ...

class KeyTable:
    def __init__(
        self,
        starts: Longs,
        stops: Longs | None = None,
        text: bytes = b"",
        has_position_keys: bool = False,
    ) -> None: ...
    def add(self, first: int, stop: int) -> None: ...
    def find(self, key: object) -> int: ...
    def find_all(self, keys: list[Any]) -> Longs: ...
