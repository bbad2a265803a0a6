"""MathML as Word's math, OMML."""

import re
from html import escape
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

_ACCENTS = {"ˆ": "\u0302", "¯": "\u0305"}
_FENCES = frozenset("([{|")
_PLAIN, _UPRIGHT, _WORDS = "", '<m:rPr><m:sty m:val="p"/></m:rPr>', "<m:rPr><m:nor/></m:rPr>"
# LibreOffice reads these as commands unless they are words.
_NOT_OPERATORS = re.compile(r"[%$|′∣]")


def convert(mathml: str) -> str:
    return f"<m:oMath>{_word(fromstring(mathml))}</m:oMath>"


def _word(node: Element) -> str:
    if node.tag in ("math", "mrow", "mstyle"):
        if len(node) > 1 and node[0].text in _FENCES and node[0].get("stretchy") is None:
            return _fenced(node)
        return _row(list(node))
    if _token(node) is not None:
        return _row([node])
    if node.tag == "msqrt":
        hidden = '<m:radPr><m:degHide m:val="1"/></m:radPr>'
        return _element("rad", hidden, deg="", e=_row(list(node)))
    match node.tag, [_word(child) for child in node]:
        case "mroot", [base, index]:
            return _element("rad", deg=index, e=base)
        case "mfrac", [top, bottom]:
            return _element("f", num=top, den=bottom)
        case "mover", [base, _] if node[1].text in _ACCENTS:
            accent = _ACCENTS[node[1].text or ""]
            return _element("acc", f'<m:accPr><m:chr m:val="{accent}"/></m:accPr>', e=base)
        case (("msub" | "munder"), [base, below]):
            return _element("sSub", e=base, sub=below)
        case (("msup" | "mover"), [base, above]):
            return base + above if node[1].text == "′" else _element("sSup", e=base, sup=above)
        case (("msubsup" | "munderover"), [base, below, above]):
            return _element("sSubSup", e=base, sub=below, sup=above)
    raise ValueError(f"no Word form for the MathML element <{node.tag}>")


def _row(nodes: list[Element]) -> str:
    """Like tokens share a run, in which Word sees that the comma of 1,040 is not a list's."""
    pieces = []
    tokens = [(_token(node), node) for node in nodes]
    for style, run in groupby(tokens, lambda pair: pair[0] and pair[0][0]):
        if style is None:
            pieces += [_word(node) for _, node in run]
        elif text := "".join([token[1] for token, _ in run if token]):
            pieces.append(f'<m:r>{style}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>')
    return "".join(pieces)


def _token(node: Element) -> tuple[str, str] | None:
    """The style and text of an element that has no structure."""
    text = (node.text or "").replace("\u2061", "")
    if node.tag == "mspace":
        width = node.get("width", "")
        return _WORDS, "\u2009" if width.startswith("0") else "\u2003" if width else ""
    if node.tag not in ("mi", "mn", "mo", "mtext"):
        return None
    if text == "," and node.get("rspace") != "0":
        return _WORDS, ", "
    if node.tag == "mtext" or _NOT_OPERATORS.search(text) or (len(text) > 1 and text.isalpha()):
        return _WORDS, text
    return _UPRIGHT if node.get("mathvariant") == "normal" else _PLAIN, text


def _fenced(node: Element) -> str:
    first, *inside, last = node
    ends = f'<m:begChr m:val="{first.text}"/><m:endChr m:val="{escape(last.text or "")}"/>'
    return _element("d", f"<m:dPr>{ends}</m:dPr>", e=_row(inside))


def _element(name: str, properties: str = "", **arguments: str) -> str:
    inside = "".join([f"<m:{tag}>{content}</m:{tag}>" for tag, content in arguments.items()])
    return f"<m:{name}>{properties}{inside}</m:{name}>"
