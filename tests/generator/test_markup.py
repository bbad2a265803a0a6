import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examdrill.markup import math
from examdrill.markup.prose import plain, printable, to_text
from examdrill.model.problem import Article
from examdrill.pages.printer import Printer


@pytest.mark.parametrize(
    ("prose", "text"),
    [
        (r"$\frac{TP}{TP+FN}$", "TP/(TP + FN)"),
        (r"$s \ge -0.50$", "s ≥ -0.50"),
        (r"$\frac{1}{2}x - \frac{a}{2b}$", "(1/2)x - a/(2b)"),
        (r"$\frac{\frac{1}{2}}{3}$", "(1/2)/3"),
        (r"$e^{-0.5} + x_1^2$", "e^(-0.5) + x₁²"),
        (r"$2 \ln(1 - p) \times 1,250 \approx 5%$", "2 ln(1 - p) × 1,250 ≈ 5%"),
        (r"$\frac{1}{s(1 - s)}$", "1/(s(1 - s))"),
        (r"$\sqrt{a + b}$", "√(a + b)"),
        (r"$\text{5% of \$ 10}$", "5% of $ 10"),
        ("It costs $25 and then $30, if $k > 1$.", "It costs $25 and then $30, if k > 1."),
        ("**Bold $k$**, *this*, `a*b` and 2*3*4", "Bold k, this, a*b and 2*3*4"),
    ],
)
def test_prose_as_text(prose, text):
    assert to_text(prose) == text


@settings(max_examples=300, derandomize=True, database=None)
@given(st.text(st.sampled_from("\\$*`'\"- a1\x1b\n"), max_size=12))
def test_plain_text_stays_text(text):
    assert to_text(plain(text)) == printable(text)


@pytest.mark.parametrize(
    "tex", [r"\input{x}", r"\text{\write18}", r"\text{^^5cinput}", r"\frac{1}", "a & b", "{", "x\\"]
)
def test_math_outside_the_subset_is_refused(tex):
    with pytest.raises(math.MathError):
        math.to_tex(tex)


def test_every_supported_command_has_a_form_in_every_format():
    special = {"left": r"\left( x \right)", "right": r"\left[ x \right]", "sqrt": r"\sqrt[3]{x}"}
    formulas = [
        f"${special.get(name, chr(92) + name + '{a}{b}')}_1^2$" for name in sorted(math.COMMANDS)
    ]
    article = Article("Math", formulas)
    pdf = Printer().page("pdf", "article", title=article.title, body=article.blocks)
    assert pdf.startswith(b"%PDF")
    assert all(to_text(formula) and "\\" not in to_text(formula) for formula in formulas)
