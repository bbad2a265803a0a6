"""Joins finished PDFs."""

from collections.abc import Iterable
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import pikepdf
from pikepdf import Array, Name, Pdf


def for_a_copier(worksheets: Iterable[Path], title: str, label: str) -> bytes:
    """Each worksheet starts on a front page."""
    with ExitStack() as opened:
        whole = opened.enter_context(Pdf.new())
        for path in worksheets:
            # From memory, since a class may have more sheets than a process may have open files.
            pages = opened.enter_context(Pdf.open(BytesIO(path.read_bytes()))).pages
            whole.pages.extend(pages)
            if len(pages) % 2:
                _, _, width, height = map(float, pages[0].mediabox.as_list())
                whole.add_blank_page(page_size=(width, height))
        whole.docinfo[Name.Title], whole.docinfo[Name.Keywords] = title, label
        return _saved(whole)


def as_one(pieces: Iterable[bytes]) -> bytes:
    """Pieces of one document, with their tags and bookmarks if they have them."""
    with ExitStack() as opened:
        whole, *others = [opened.enter_context(Pdf.open(BytesIO(piece))) for piece in pieces]
        for piece in others:
            start = len(whole.pages)
            whole.pages.extend(piece.pages)
            if Name.StructTreeRoot in piece.Root:
                _add_tags(whole, piece, start)
                _add_bookmarks(whole, piece)
        return _saved(whole)


def _add_tags(whole: Pdf, piece: Pdf, first_page: int) -> None:
    """A page finds its tags by a number, which must follow on from those of earlier pages."""
    root, added = whole.Root.StructTreeRoot, whole.copy_foreign(piece.Root.StructTreeRoot)
    offset = int(root.ParentTreeNextKey)
    for page in whole.pages[first_page:]:
        if Name.StructParents in page.obj:
            page.obj.StructParents = int(page.obj.StructParents) + offset
    numbers = list(added.ParentTree.Nums.as_list())
    for number, parents in zip(numbers[::2], numbers[1::2], strict=True):
        root.ParentTree.Nums.extend(Array([int(number) + offset, parents]))
    root.ParentTreeNextKey = offset + int(added.ParentTreeNextKey)
    document = root.K[0]
    for element in added.K[0].K.as_list():
        element.P = document
        document.K.append(element)


def _add_bookmarks(whole: Pdf, piece: Pdf) -> None:
    with whole.open_outline() as outline:
        for item in piece.open_outline().root:
            assert isinstance(item.destination, pikepdf.Object)
            place = whole.copy_foreign(piece.make_indirect(item.destination))
            outline.root.append(pikepdf.OutlineItem(item.title, Array(place.as_list())))


def _saved(pdf: Pdf) -> bytes:
    buffer = BytesIO()
    keep = pikepdf.StreamDecodeLevel.none
    pdf.save(buffer, deterministic_id=True, stream_decode_level=keep, fix_metadata_version=False)
    return buffer.getvalue()
