"""Reads the bank's pools of prose, which are TOML files."""

from pathlib import Path
from typing import TypeVar

import msgspec

Shape = TypeVar("Shape")

_BANK = Path(__file__).parent.parent


def read_pool(path: str | Path, shape: type[Shape]) -> Shape:
    """The file, checked against `shape`. A relative path starts at the top of the bank."""
    return msgspec.toml.decode((_BANK / path).read_bytes(), type=shape)
