"""A set's logo. Only PNG and JPEG are taken, since an SVG file can pull in other files."""

import warnings
from functools import lru_cache
from io import BytesIO
from typing import Literal, NamedTuple
from zlib import crc32

MAX_PIXELS = 16_000_000


class Logo(NamedTuple):
    content: bytes
    format: Literal["png", "jpeg"]
    width: int
    height: int

    @property
    def file_name(self) -> str:
        """Its checksum keeps it from being the name of a teacher's own file."""
        return f"logo-{crc32(self.content):08x}.{self.format}"


@lru_cache(maxsize=1)
def read_logo(content: bytes) -> Logo:
    """Raises ValueError, with a reason that follows "the logo"."""
    from PIL import Image, UnidentifiedImageError

    too_large = ValueError(f"has more than {MAX_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(content), formats=["PNG", "JPEG"])
        if picture.width * picture.height > MAX_PIXELS:
            raise too_large
        picture.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise ValueError("is not a PNG or JPEG picture") from None
    except (OSError, SyntaxError):
        raise ValueError("is a damaged picture") from None
    return Logo(content, "png" if picture.format == "PNG" else "jpeg", *picture.size)
