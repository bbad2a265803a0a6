"""Reads the topic's pools of prose."""

from pathlib import Path
from typing import TypeVar

import msgspec

Pool = TypeVar("Pool")


def read_pool(name: str, shape: type[Pool]) -> Pool:
    return msgspec.toml.decode(Path(__file__).with_name(f"{name}.toml").read_bytes(), type=shape)
