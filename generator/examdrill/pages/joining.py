"""Joins finished PDFs."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import pikepdf
from pikepdf import Array, Dictionary, Name, Pdf


def for_a_copier(worksheets: Iterable[Path], title: str, label: str) -> bytes:
    """Each worksheet starts on a front page."""
    with Pdf.new() as whole:
        for path in worksheets:
            with Pdf.open(BytesIO(path.read_bytes())) as worksheet:
                pages = worksheet.pages
                whole.pages.extend(pages)
                if len(pages) % 2:
                    _, _, width, height = map(float, pages[0].mediabox.as_list())
                    whole.add_blank_page(page_size=(width, height))
        whole.docinfo[Name.Title], whole.docinfo[Name.Keywords] = title, label
        return _saved(whole)


def as_one(pieces: Iterable[bytes]) -> bytes:
    """Pieces of one document, with their tags and bookmarks if they have them."""
    first, *others = pieces
    with _opened(first) as whole:
        for content in others:
            with _opened(content) as piece:
                start = len(whole.pages)
                whole.pages.extend(piece.pages)
                if Name.StructTreeRoot in piece.Root:
                    _add_tags(whole, piece, start)
                    _add_bookmarks(whole, piece)
        return _saved(whole)


def _opened(content: bytes) -> Pdf:
    """Cells name their headers by ids that each piece starts anew, so they go by scope instead."""
    piece = Pdf.open(BytesIO(content))
    if Name.StructTreeRoot in piece.Root:
        piece.Root.StructTreeRoot.IDTree = Dictionary(Names=[])
        for tag in piece.objects:
            kind = tag.get(Name.S) if isinstance(tag, Dictionary) else None
            if kind == Name.TH and Name.ID in tag:
                del tag.ID
            if kind in (Name.TD, Name.TH):
                tag.A = Dictionary(O=Name.Table, Scope=Name.Column) if kind == Name.TH else Array()
    return piece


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
