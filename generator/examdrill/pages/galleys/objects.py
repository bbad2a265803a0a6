"""The objects of a PDF, in the one plain form in which Typst writes it.

pikepdf takes three times as long over this, and lets no other thread work meanwhile.
"""

import re
import zlib
from itertools import accumulate, pairwise

_OFFSET = re.compile(rb"(\d{10}) 00000 n")
_REFERENCE = re.compile(rb"(\d+) 0 R")
_STREAM, _STREAM_END = b"\nstream\n", b"\nendstream"
# The usual level takes twice as long, to save a tenth.
_COMPRESSION = 3


class Objects:
    """Each one's text is in `bodies` at its number. The file's header takes the place of 0."""

    def __init__(self, pdf: bytes) -> None:
        end = pdf.rindex(b"\nxref\n") + 1
        starts = list(map(int, _OFFSET.findall(pdf, end)))
        self.bodies = [pdf[: starts[0]]] + [
            pdf[pdf.index(b"obj\n", start) + 4 : pdf.rindex(b"\nendobj", start, stop)]
            for start, stop in pairwise([*starts, end])
        ]
        self._trailer = pdf[pdf.index(b"/Root", end) : pdf.rindex(b"startxref")]

    def stream(self, number: int) -> bytes:
        return zlib.decompress(self.bodies[number].partition(_STREAM)[2].removesuffix(_STREAM_END))

    def replace_stream(self, number: int, content: bytes) -> None:
        packed = zlib.compress(content, _COMPRESSION)
        head = b"<</Length %d/Filter/FlateDecode>>" % len(packed)
        self.bodies[number] = head + _STREAM + packed + _STREAM_END

    def copy(self, source: "Objects", number: int) -> bytes:
        """Add another file's object, with all that it refers to, and return a reference to it."""
        head, *stream = source.bodies[number].partition(_STREAM)
        head = _REFERENCE.sub(lambda other: self.copy(source, int(other[1])), head)
        self.bodies.append(b"".join([head, *stream]))
        return b"%d 0 R" % (len(self.bodies) - 1)

    def pdf(self) -> bytes:
        header, *bodies = self.bodies
        written = [b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(bodies, 1)]
        *starts, end = accumulate(map(len, written), initial=len(header))
        size = len(self.bodies)
        return b"".join(
            [
                header,
                *written,
                b"xref\n0 %d\n0000000000 65535 f\r\n" % size,
                *[b"%010d 00000 n\r\n" % start for start in starts],
                b"trailer\n<</Size %d%sstartxref\n%d\n%%%%EOF" % (size, self._trailer, end),
            ]
        )
