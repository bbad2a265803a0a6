"""A set's logo. Only PNG and JPEG are taken, since an SVG file can pull in other files."""

import struct
from typing import Literal, NamedTuple
from zlib import crc32

MAX_PIXELS = 16_000_000

_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_JPEG = b"\xff\xd8\xff"
# The JPEG segments that give the size: baseline, extended and progressive.
_FRAMES = (0xC0, 0xC1, 0xC2)


class Logo(NamedTuple):
    content: bytes
    format: Literal["png", "jpeg"]
    width: int
    height: int

    @property
    def file_name(self) -> str:
        """Its checksum keeps it from being the name of a teacher's own file."""
        return f"logo-{crc32(self.content):08x}.{self.format}"


def read_logo(content: bytes) -> Logo:
    """Raises ValueError, with a reason that follows "the logo"."""
    try:
        if content.startswith(_PNG):
            logo = Logo(content, "png", *struct.unpack_from(">II", content, len(_PNG)))
        elif content.startswith(_JPEG):
            logo = Logo(content, "jpeg", *_jpeg_size(content))
        else:
            raise ValueError("is not a PNG or JPEG picture")
    except struct.error:
        raise ValueError("is a damaged picture") from None
    if not 0 < logo.width * logo.height <= MAX_PIXELS:
        raise ValueError(f"must have from 1 to {MAX_PIXELS:,} pixels")
    return logo


def _jpeg_size(content: bytes) -> tuple[int, int]:
    at = 2
    while True:
        kind, length, height, width = struct.unpack_from(">xBHxHH", content, at)
        if kind in _FRAMES:
            return width, height
        at += 2 + length
