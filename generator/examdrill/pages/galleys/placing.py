"""Puts galleys into the PDF that Typst made.

The room for one is a black box, which carries the galley's number as its outline's miter limit.
"""

import re
from collections.abc import Sequence

from examdrill.pages.galleys.objects import Objects
from examdrill.pages.galleys.specimen import specimen

# Above any real miter limit.
FIRST_NUMBER = 1000
_ROOM = re.compile(rb" SCN (\d{4,}) M [-\d. ml]+\nh\nB")
_PAGE = re.compile(rb"<</Type/Page/Resources (\d+) 0 R.*/Contents (\d+) 0 R")


def placed(drawings: Sequence[bytes], pdf: bytes) -> bytes:
    waiting = dict(enumerate(drawings, FIRST_NUMBER))
    document, (source, fonts) = Objects(pdf), specimen()
    pages = [page for body in document.bodies if (page := _PAGE.match(body))]
    drawn = b"".join(drawings)
    names = b"".join(
        [
            b"/%s %s" % (face.encode(), document.copy(source, font.number))
            for face, font in fonts.items()
            if f"/{face} 1 Tf".encode() in drawn
        ]
    )
    for number in {int(page[1]) for page in pages}:
        document.bodies[number] = document.bodies[number].replace(b"/Font<<", b"/Font<<" + names)
    for number in [int(page[2]) for page in pages]:
        content = document.stream(number)
        document.replace_stream(
            number, _ROOM.sub(lambda room: b" SCN " + waiting.pop(int(room[1])), content)
        )
    if waiting:
        raise RuntimeError(f"Typst left no room for {len(waiting)} galleys")
    return document.pdf()
