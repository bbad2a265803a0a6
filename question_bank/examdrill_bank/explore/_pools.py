"""The TOML files of this topic."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def pool(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
