"""False sums are found wherever a problem prints them, and true ones are left alone."""

from fractions import Fraction
from random import Random

import pytest

from examdrill.author import Math, Misconception, ask, num, table
from examdrill.bank.checking.sums import claims_made, false_sum
from examdrill.model.problem import Problem

SLIP = Misconception("slip", "Taking 1/2 + 1/3 = 2/5")
FALSE = r"$12 - 0.4 \times 7 = 14.8$"


def problem(*steps, stem="A story.", hint="Think.", why="No.", more=(), review=(), check=""):
    traps = [SLIP.gives(2, why)]
    part = ask.number("n", "What?", answer=1, steps=steps, hints=[hint], traps=traps)
    return Problem(
        question="q", title="Q", level=None, code=None, given={},
        stem=[stem], parts=[part, *more], review=review, check=check,
    )  # fmt: skip


# Each is true with the first result and false with the second.
SUMS = [
    (r"$12 - 0.4 \times 7 = @$", "9.2", "14.8"),
    ("So 12 - 0.4 × 7 = @.", "9.2", "14.8"),
    ("The rest (12 − 0.4 x 7 = @) is kept.", "9.2", "14.8"),
    ("It is (3 + 4) * 2 = **@** in all", "14", "11"),
    ("A total of 3 + 4 = @ claims", "7", "8"),
    (r"It costs \$1,200 × 3 = \$@, or so.", "3,600", "3,500"),
    ("Then 2^10 = @", "1,024", "1,000"),
    ("Recall = 7/12 ≈ @.", "0.583", "0.584"),
    ("3 × 400,000 = @ million", "1.2", "1.3"),
    (r"(a) It is multiplied by $2 + 1 = @$ over the year.", "3", "4"),
    (r"$\frac{1}{8} = @$", "0.125", "0.13"),
    (r"$\frac{1}{3} \approx @$", "0.333", "0.334"),
    (r"$2.57 \times 1.31 \approx @$", "3.37", "3.36"),
    (r"$e^{0.25} \approx @$", "1.284", "1.285"),
    (r"$100(e^{0.32} - 1)\% \approx @\%$", "37.7", "37.8"),
    (r"$-\frac{1}{4}\ln\frac{1}{4} - 0.75 \ln 0.75 \approx @$", "0.5623", "0.5624"),
    (r"$\ln\left(\frac{0.86}{0.14}\right) \approx @$", "1.82", "-1.82"),
    (r"$\exp(\ln 8) = @$", "8", "8.0001"),
    (r"$\log_2 8 + \log_{10} 100 = @$", "5", "6"),
    (r"$\log 1000 = @$", "3", "4"),
    (r"$\sqrt{2}\sqrt{8} = @$", "4", "16"),
    (r"$-3^2 + (-2)^2 = @$", "-5", "13"),
    (r"$2(3 + 1)(1 - 4) = @$", "-24", "24"),
    (r"$|2 - 5| + 2\lvert -1 \rvert + \left|-4\right| = @$", "9", "3"),
    (r"$\max(1,200, 900) - \min\{3, 4\} = @$", "1{,}197", "897"),
    (r"$\frac{3}{4} = @%$", "75", "0.75"),
    (r"$\frac{3}{4} \times 100 = @%$", "75", "76"),
    (r"$40% - 30% = @$ points", "10", "20"),
    (r"$3 \times 4 = @ \text{ claims}$", "12", "13"),
    (r"$1234 \times 4 \approx @$", "4,900", "4,800"),
    (r"$1 / 812 \approx @ \times 10^{-3}$", "1.23", "1.24"),
    (r"$2 + 2 = x = @$", "4", "5"),
    (r"$P(Y = 2) = 0.95 - 0.81 = @.$", "0.14", "0.15"),
    (r"$a = 1 + 1 = 2, b = 2 + 2 = @$", "4", "2"),
    (r"$a = 2 \text{ and } 2 + 2 = @$", "4", "2"),
    (r"$0.2 < p \le @$", "0.3", "0.2"),
    (r"$0.7 \times 0.4 \ge @$", "0.28", "0.29"),
    (r"$1/2 \ne @$", "0.4", "0.5"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), SUMS)
def test_a_sum_is_recomputed(text, right, wrong):
    assert false_sum(problem(text.replace("@", right))) is None
    assert false_sum(problem(text.replace("@", wrong)))


@pytest.mark.parametrize(
    "text",
    [
        "Model 1 = 0.5, and 1 = yes. Ages 20-29 = 15. Fold 2 > 3.",
        "x - 1 + 2 = 5, 2x + 3 - 1 = 7, ln 2 + 1 = 1.69 and x1 + 2 = 9",
        "10% of 50 + 1 = 6, 1/4 = 1 in 4, 2/8 = 1:4, 1 1/2 + 1 = 2.5 and 3/2 = 1 1/2",
        "3 claims × 200 + 5 = 605, 2 + 2 = 2 squared, and 1/3 = 0.333...",
        r"Step 1 - 3 × 4 = 12, so 3 + 4 = 7 (50%). Also $3/4 = 0.75 \; (75\%)$.",
        r"Fold 1 (20%) = 0.3, and $\ln 1/2 \approx -0.69$.",
        "In R, `1 + 1 == 3` and `7 / 2 = 3`.",
        "1 + 2 = 1 + $x$ and $y$ + $2 + 2 = 9$",
        r"$(1, 2) = (1, 2)$, $i = 1, 2, 3$ and $x = 1, y = 2$",
        r"$1 = x \quad y = 2$, $1 = x \Rightarrow y = 2$ and $1 = x \text{ if } y = 2$",
        r"$1 = x,y = 2$, $0 < x > -1$ and $3:1 = 6:2$",
        r"$1\frac{1}{2} = 1.5$, $6/2(3) = 1$, $\ln(4)^2 \approx 1.92$ and $\max(100,200) = 200$",
        r"$0,5 + 0,5 = 1$, $1\,000 + 1 = 1001$ and $\sqrt[3]{8} = 2$",
        r"$0 \ln 0 = 0$, $1/0 = 0$, $\sqrt{-1} = 1$ and $9^{9^{9^{9}}} = 1$",
        r"$e^2 = 9$, $5! = 120$, $\sum_{i=1}^{3} 2 = 6$ and $1/3 = 0.33\ldots$",
        r"$1.05^{10} \approx 1 + 10 \times 0.05$ and $0.52 \approx \frac{1}{2}$",
        r"$12 \text{ months} = 1 \text{ year}$ and $0.05 - 0.03 = 2 \text{ percentage points}$",
        r"$1000 \times 1.0513 \approx 1051.27$",
        'She said "2 + 2 = 5".',
        r"It is not true that $\sqrt{9 + 16} = 3 + 4$.",
        "$0.4 > 0.5$ is false, so B is not flagged.",
        "Is $0.4 > 0.5$? No.",
        r"That would need $0.6 < c \le 0.4$.",
        "$" + "(" * 2000 + "1" + ")" * 2000 + " = 1$",
    ],
    ids=lambda text: text[:40],
)
def test_reasonable_math_raises_no_alarm(text):
    assert false_sum(problem(text)) is None


@pytest.mark.parametrize(
    ("place", "planted"),
    [
        ("the stem", problem(stem=FALSE)),
        ("the part 'n'", problem(hint=FALSE)),
        ("the part 'n'", problem(why=f"That would be {FALSE}.")),
        ("the part 'n'", problem("So:", Math(FALSE.strip("$")))),
        ("the part 'w'", problem(more=[ask.written("w", "?", answer=FALSE, checklist=["A"])])),
        ("the review", problem(review=[table(["Sum"], [[FALSE]])])),
        ("the closing check", problem(check=FALSE)),
    ],
)
def test_the_report_has_the_place_the_sum_and_the_true_value(place, planted):
    assert false_sum(planted) == (
        f"A sum in {place} is false: 12 - 0.4 × 7 = 14.8. The left of its = is 9.2."
    )


def test_options_and_reported_working_may_be_false_and_be_repeated():
    choice = ask.choice("c", "Which?", options={"a": FALSE, "b": "$1 = 1$"}, answer="b")
    assert false_sum(problem(f"Look at {FALSE}.", more=[choice])) is None
    assert false_sum(problem(f"Look at {FALSE}.", stem=f"An analyst computes {FALSE}.")) is None
    assert false_sum(problem("A colleague writes:", Math("1 + 1 = 3"))) is None


def test_only_an_operand_that_is_shown_rounded_excuses_a_last_digit():
    third, product = r"$1/3 \approx 0.33$", r"$0.33 \times 20 \approx @$"
    assert false_sum(problem(third, product.replace("@", "6.67"))) is None
    assert false_sum(problem(third, product.replace("@", "6.71")))
    assert false_sum(problem(product.replace("@", "6.67"), stem="The rate is 0.33."))
    assert false_sum(problem(third, r"$0.33 \times 20 = 6.67$"))
    exact = r"$0.7 + 1.0629 = 1.7629$"
    assert false_sum(problem(exact, r"$100 e^{1.7629} \approx 582.93$")) is None
    assert false_sum(problem(exact, r"$100 e^{1.7629} \approx 582.94$"))


def random_sum(rng, depth):
    """TeX and its value, which is worked out as the TeX is built and never by reading it."""
    if not depth:
        value = Fraction(rng.randint(1, 999), rng.choice([1, 10, 100]))
        return num(value), value
    (a, x), (b, y) = random_sum(rng, depth - 1), random_sum(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"{a} + {b}", x + y),
            (f"{a} - ({b})", x - y),
            (rf"({a}) \times ({b})", x * y),
            (rf"\frac{{{a}}}{{1 + |{b}|}}", x / (1 + abs(y))),
            (f"-({a})^2", -(x**2)),
            (rf"\max({a}, {b})", max(x, y)),
        ]
    )


def test_a_wrong_last_digit_is_caught_in_random_sums():
    rng = Random(1)
    for _ in range(300):
        tex, value = random_sum(rng, rng.randint(1, 3))
        right = problem(rf"${tex} \approx {num(value, 3)}$")
        assert len(list(claims_made(right))) == 1 and false_sum(right) is None, tex
        assert false_sum(problem(rf"${tex} \approx {num(value + Fraction(11, 10000), 3)}$")), tex
