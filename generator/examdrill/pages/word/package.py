"""The zip file that a Word document is."""

from collections.abc import Callable

from markupsafe import Markup

from examdrill.model.logo import Logo
from examdrill.model.plots.figure import Figure
from examdrill.pages.word.metafile import metafile
from examdrill.pages.word.text import DIALECT, styled
from examdrill.system.archive import zipped

# Each file beside the document, by the layout that writes it.
_FILES = {
    "types": "[Content_Types].xml",
    "package": "_rels/.rels",
    "properties": "docProps/core.xml",
    "links": "word/_rels/document.xml.rels",
    "styles": "word/styles.xml",
    "numbering": "word/numbering.xml",
    "settings": "word/settings.xml",
    "footer": "word/footer.xml",
}


class Packer:
    """Gathers the pictures of one document at a time, as its layout asks for them."""

    def __init__(self) -> None:
        self._pictures: dict[str, bytes] = {}
        self.filters: dict[str, Callable[..., object]] = {
            "embedded": self._embed,
            "styled": _styled,
        }

    def document(self, layout: str, fill: Callable[..., str], label: str) -> bytes:
        """`label` can be read without unzipping, until a program saves the file anew."""
        self._pictures = {}
        body = fill(layout)
        names = list(self._pictures)
        texts = {path: fill(f"files/{name}", pictures=names) for name, path in _FILES.items()}
        files = {
            path: text.encode() for path, text in (texts | {"word/document.xml": body}).items()
        }
        files |= {f"word/media/{name}": content for name, content in self._pictures.items()}
        return b"".join(zipped([(path, [content]) for path, content in files.items()], label))

    def _embed(self, picture: Figure | Logo) -> int:
        """The picture's number, from 1."""
        number = len(self._pictures) + 1
        if isinstance(picture, Logo):
            self._pictures[f"image{number}.{picture.format}"] = picture.content
        else:
            self._pictures[f"image{number}.emf"] = metafile(picture)
        return number


def _styled(value: object, style: str) -> Markup:
    """Runs, or a plain value, in a character style."""
    runs = str(value) if isinstance(value, Markup) else DIALECT.literal(str(value))
    return Markup(styled(runs, style))
