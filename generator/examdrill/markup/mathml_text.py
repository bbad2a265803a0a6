"""MathML as one line of Unicode text, with the parentheses that flattening needs."""

import re
from xml.etree.ElementTree import Element, fromstring

_RELATIONS = frozenset("=<>≤≥≠≈∈∣→⇒⟺")
_OPERATORS = frozenset("+−×⋅·÷±")
_APPLY = "\u2061"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = {"2": "²", "3": "³", "′": "'", "″": "''"}
_ACCENTS = {"ˆ": "-hat", "¯": "-bar"}
_RESPELLED = str.maketrans(
    {"−": "-", "∣": "|", "⋅": "·", "\xa0": " ", "⟺": "⇔", "ϕ": "φ", "′": "'", "″": "''"}
)
_PRODUCT = re.compile(r"[a-z]\([^()]*\)")
_ATOM = re.compile(r"\$?(?:[\d.,]+%?|[^\W\d]\w*)|[^\W\d]*\([^()]*\)")


def convert(mathml: str) -> str:
    return " ".join(_text(fromstring(mathml)).translate(_RESPELLED).split())


def _text(node: Element) -> str:
    if node.tag in ("math", "mrow", "mstyle"):
        return _row(node)
    if node.tag in ("mi", "mn", "mo", "mtext"):
        return node.text or ""
    if node.tag == "mspace":
        return " " if node.get("width") else ""
    if node.tag == "msqrt":
        return "√" + _atom(_row(node))
    match node.tag, [_text(child).strip() for child in node]:
        case "mfrac", [top, bottom]:
            # s(1 - s) may be a product, which a slash would divide by only the first factor of.
            under = f"({bottom})" if _PRODUCT.fullmatch(bottom) else _atom(bottom)
            return f"{_atom(top)}/{under}"
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case (("msub" | "munder"), [base, below]):
            return base + _below(below)
        case (("msup" | "mover"), [base, above]):
            return (_atom(base) if node[0].tag == "mfrac" else base) + _above(above)
        case (("msubsup" | "munderover"), [base, below, above]):
            return base + _below(below) + _above(above)
        case "mroot", [base, index]:
            return f"{_atom(base)}^(1/{index})"
    raise ValueError(f"no text form for the MathML element <{node.tag}>")


def _row(node: Element) -> str:
    line = ""
    children = list(node)
    for index, child in enumerate(children):
        piece = _text(child)
        before = line.rstrip()[-1:]
        following = children[index + 1] if index + 1 < len(children) else None
        if child.tag == "mfrac":
            # 1/2 x would read as 1/(2x), and 3 1/2 as a mixed number.
            if before.isalnum() or before in (")", "/", "÷") or _is_factor(following):
                piece = f"({piece})"
        elif piece == _APPLY:
            piece = "" if following is not None and _text(following)[:1] in "([" else " "
        elif child.tag == "mo" and (piece in _RELATIONS or piece in _OPERATORS):
            is_sign = not before or before in "([{," or before in _RELATIONS | _OPERATORS
            piece = piece if is_sign and piece in _OPERATORS else f" {piece} "
        elif (piece in (",", ";") and child.get("rspace") != "0") or piece[:1] in ("∑", "∏"):
            piece += " "
        elif before.isalnum() and _is_word(piece, children[index - 1]):
            piece = " " + piece
        line += piece.lstrip() if line.endswith("−") else piece
    return line


def _is_factor(node: Element | None) -> bool:
    return node is not None and (node.tag != "mo" or node.text in ("(", "["))


def _is_word(piece: str, previous: Element) -> bool:
    """Whether a space must part this from what came before, as in `2 ln x` or `e^x y`."""
    return piece[:2].isalpha() and (len(piece) > 1 or previous.tag in ("msub", "msup"))


def _atom(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


def _below(text: str) -> str:
    return text.translate(_SUBSCRIPTS) if text.isdecimal() else "_" + _atom(text)


def _above(text: str) -> str:
    return _RAISED.get(text) or "^" + _atom(text)
