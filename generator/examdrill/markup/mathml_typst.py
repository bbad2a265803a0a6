"""MathML as Typst math."""

from xml.etree.ElementTree import Element, fromstring

from examdrill.markup.typst import quoted

_ACCENTS = {"ˆ": "hat", "¯": "macron"}
_FENCES = frozenset("([{|")


def convert(mathml: str) -> str:
    return _typst(fromstring(mathml))


def _typst(node: Element) -> str:
    text = node.text or ""
    if node.tag == "mn":
        return text
    if node.tag == "mtext":
        return f"op({quoted(text)})"
    if node.tag == "mspace":
        return f"#h({node.get('width')})" if node.get("width") else ""
    if node.tag in ("mi", "mo"):
        return _symbol(node, text)
    parts = [_typst(child) for child in node]
    match node.tag, parts:
        case (("math" | "mrow" | "mstyle"), _):
            row = " ".join(filter(None, parts))
            stretches = parts and node[0].text in _FENCES and node[0].get("stretchy") is None
            return f"lr({row})" if stretches else row
        case "msqrt", _:
            return f"sqrt({' '.join(parts)})"
        case "mroot", [base, index]:
            return f"root({index}, {base})"
        case "mfrac", [top, bottom]:
            return f"frac({top}, {bottom})"
        case "mover", [base, _] if node[1].text in _ACCENTS:
            return f"{_ACCENTS[node[1].text or '']}({base})"
        case (("msub" | "munder"), [base, below]):
            return f"attach({base or 'zws'}, b: {below or 'zws'})"
        case (("msup" | "mover"), [base, above]):
            if node[1].text in ("′", "″"):
                return base + ("'" if node[1].text == "′" else "''")
            return f"attach({base or 'zws'}, t: {above or 'zws'})"
        case (("msubsup" | "munderover"), [base, below, above]):
            return f"attach({base or 'zws'}, b: {below or 'zws'}, t: {above or 'zws'})"
    raise ValueError(f"no Typst form for the MathML element <{node.tag}>")


def _symbol(node: Element, text: str) -> str:
    if text in ("", "\u2061"):
        return ""
    if len(text) > 1:
        return f"op({quoted(text)})"
    if text == "," and node.get("rspace") == "0":
        return r'class("normal", \,)'
    if text == "|":
        side = {"prefix": "opening", "postfix": "closing"}.get(node.get("form", ""), "normal")
        return rf'class("{side}", \|)'
    if text.isalnum():
        return f"upright({text})" if node.get("mathvariant") == "normal" else text
    return "\\" + text if text.isascii() else text
