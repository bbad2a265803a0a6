"""What Moodle's filters make of our HTML, before and after its editor has decoded the entities."""

import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examdrill.author import Misconception, ask
from examdrill.export.cloze import gap
from examdrill.export.forms import chosen, entered
from examdrill.export.moodle_text import TEX, unicode_prose
from examdrill.markup.prose import plain
from tests.generator.export.readers import export, read_gaps, read_moodle, visible
from tests.support import drawn

# Those of a new site.
EMOTICONS = re.findall(
    r"\( \)|\S+",
    """:-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[ (grr) xx-P |-.
    }-] (h) (heart) (y) (n) (martin) ( )""",
)
_UNFILTERED = re.compile(r'<pre\b.*?</pre>|<span class="nolink">.*?</span>', re.DOTALL)
_FORMULA = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]")


def formulas(html):
    return [unescape(inline or display) for inline, display in _FORMULA.findall(html)]


def check_filters_leave_alone(html):
    """No emoticon, no gap, no formula that was not meant, and no tag between braces."""
    edited = re.sub(r"&(?!lt;|gt;|amp;)#?\w+;", lambda entity: unescape(entity[0]), html)
    for text in (html, edited):
        assert not [face for face in EMOTICONS if face in _UNFILTERED.sub("<>", text)]
        assert not re.search(r"\{\d*:[A-Z_]+:|\{#\d", text)
        assert not re.search(r"\\[][()\\$a-z]|\$\$", _FORMULA.sub("<>", text))
        assert not re.search(r"\{[^}]*<[^}]*\}", text + "<p>}")
        assert "<math" not in text


@pytest.mark.parametrize("face", EMOTICONS)
def test_no_emoticon_is_made_of_prose_code_or_a_label(face):
    for html in (TEX.prose(plain(face)), TEX.prose(f"`{face}`"), TEX.literal(face)):
        check_filters_leave_alone(html)
        assert visible(html) == face


def test_code_can_be_copied():
    assert TEX.prose("`str(n)`") == '<span class="nolink"><code>str(n)</code></span>'
    assert TEX.listing("if (n) {\n  x$y[1]\n}") == "if (n) {\n  x$y[1]\n}"


@settings(max_examples=400, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*"\\$(){}[]:;-8<>&#1n", ":SA:", "begin"]), max_size=8))
def test_text_stays_text_beside_math(pieces):
    text = "".join(pieces)
    html = TEX.prose(f"{plain(text)} $x$ {plain(text)}")
    check_filters_leave_alone(html)
    assert formulas(html) == ["x"]
    assert visible(html).replace("｛", "{") == rf"{text} \(x\) {text}"
    check_filters_leave_alone(f"<pre>{TEX.listing(text)}</pre>")


@pytest.mark.parametrize(
    ("tex", "given_to_mathjax"),
    [
        ("5% < 1,250", r"5\% < 1{,}250"),
        (r"\text{5% of 1,250\,kg}", "\\text{5% of 1,250\u2009kg}"),
        (r"\$5 + \text{\$6 \{a\}}", r"\$5 + \text{\$6 \{a\}}"),
        (r"\left\{ x \right.", r"\left\lbrace  x \right."),
        (r"f(n) + P(y) > \frac{a}{b}", r"f(n) + P(y) > \frac{a}{b}"),
        (r"\frac{1:SA:x}{2}", r"\frac{ 1:SA:x}{2}"),
    ],
)
def test_math_comes_whole_through_a_page_and_a_gap(tex, given_to_mathjax):
    part = ask.choice("x", "Which?", options={"a": f"${tex}$", "b": "No"}, answer="a")
    (read,) = read_gaps(gap(chosen(drawn("count-outcomes", 1)[0], part, part).field, part))
    for html in (TEX.prose(f"${tex}$"), TEX.display_math(tex), read.alternatives[0].text):
        check_filters_leave_alone(html)
        assert formulas(html) == [given_to_mathjax]


def test_a_pop_up_has_its_math_in_unicode():
    trap = Misconception("slip", "A slip").gives(1, r"That is $P(Y \le 3) < f(n)$.")
    part = ask.count("x", "How many?", answer=2, traps=[trap])
    (read,) = read_gaps(gap(entered(part).field, part))
    check_filters_leave_alone(read.match("1").feedback)
    assert visible(read.match("1").feedback) == "A slip. That is P(Y ≤ 3) < f(n)."
    assert unicode_prose("$25 and $30") == "$25 and $30"


def test_the_filters_leave_the_whole_bank_alone():
    for found in read_moodle(export("moodle", "--variants", 3)):
        for html in (found.html.replace("{#}", ""), found.solution):
            check_filters_leave_alone(html)
        for one in found.gaps:
            for text in {t for a in one.alternatives for t in (a.text, a.feedback)}:
                check_filters_leave_alone(text)
                assert one.type == "MULTICHOICE_V" or not formulas(text)
