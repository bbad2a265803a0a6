"""Readers of our pages that we did not write."""

import re
import subprocess
from html import unescape
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support import pdf_pages, program

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def pdflatex(source):
    command = [program("pdflatex"), "-interaction=nonstopmode", source]
    log = subprocess.run(command, capture_output=True, check=True, encoding="latin-1").stdout
    assert "Overfull" not in log
    command = [program("pdftotext"), "-layout", f"{Path(source).stem}.pdf", "-"]
    return subprocess.check_output(command, encoding="utf-8")


def text_of(path):
    """What a reader sees, without its white space."""
    if path.suffix == ".pdf":
        text = "".join(pdf_pages(path))
    elif path.suffix == ".docx":
        text = subprocess.check_output([program("pandoc"), "-s", "-t", "plain", path], text=True)
    elif path.suffix == ".tex":
        text = pdflatex(path)
    else:
        source = path.read_text("utf-8")
        html = GITHUB.render(source) if path.suffix == ".md" else source
        text = unescape(re.sub(r"<[^>]*>", "", html))
    return "".join(text.split()).replace("−", "-")
