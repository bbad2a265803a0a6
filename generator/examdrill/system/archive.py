"""Zip files whose bytes depend on their contents alone, and which are never in memory whole."""

from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# A file's name, and its content in pieces.
Member = tuple[str, Iterable[bytes]]

_UNIX = 3
_PIECE_BYTES = 1 << 20


def zipped(members: Iterable[Member], comment: str = "") -> Iterator[bytes]:
    # Written straight to a stream, a zip file lacks the sizes that some readers look for first.
    with TemporaryFile() as spool:
        with ZipFile(spool, "w") as archive:
            archive.comment = comment.encode()
            for name, pieces in members:
                # A ZipInfo made by hand is dated 1980, not now.
                info = ZipInfo(name)
                info.create_system, info.external_attr = _UNIX, 0o644 << 16
                info.compress_type = ZIP_DEFLATED
                with archive.open(info, "w") as member:
                    member.writelines(pieces)
        spool.seek(0)
        yield from iter(partial(spool.read, _PIECE_BYTES), b"")
