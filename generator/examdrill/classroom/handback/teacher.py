"""The teacher's report on a class, and its table of marks by student and part."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from statistics import median

from examdrill.classroom.handback.analysis import FEWEST, GOOD, PartFigures, part_figures
from examdrill.classroom.handback.student import clipped
from examdrill.classroom.report import left_out_note, short, unequal, with_verb
from examdrill.classroom.results import Mistake, Result, common_mistakes
from examdrill.classroom.voids import differing_parts
from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, Heading, table
from examdrill.model.plots.charts import axis, axis_over
from examdrill.model.plots.distributions import bar_list, estimates, histogram
from examdrill.model.plots.model import Plot
from examdrill.model.sheets import PracticeSet
from examdrill.numbers.exact import mean, rounded
from examdrill.numbers.notation import counted, listing, num
from examdrill.tables.writing import to_csv

_PARTS_A_PLOT = 36
_MISTAKES_A_PART = 3
_NAME_LENGTH = 30
# Typst holds every cell of a document in memory.
_MOST_CELLS = 20_000
_SHARE = axis("Students with full marks (%)", 0, 100, 20)
_CORRELATION = axis("Correlation with the score on the other parts", "-1", "1", "0.5")


def report(results: Sequence[Result], practice: PracticeSet) -> list[Block]:
    """`results` has one for each student, whether or not they handed anything in."""
    sat = [result for result in results if result.response.is_handed_in]
    figures = [found for label in practice.labels() if (found := part_figures(sat, label))]
    return [
        "For the teacher only: it has every student's marks.",
        *_scores(sat, len(results) - len(sat)),
        *_parts(figures, practice),
        *_mistakes(sat, practice),
        *_set_by_hand(sat),
        *_marks(results, practice),
    ]


def marks_file(results: Sequence[Result], practice: PracticeSet) -> bytes:
    labels = practice.labels()
    # Under a plain "Sheet", `mark` would take this table for one of answers.
    header = ["Student", "ID", "Sheet used", *labels, "Marks", "Out of", "Percent", "Set by hand"]
    rows = []
    for result in results:
        response, student = result.response, result.response.owner.student
        row = [_name(result), (student and student.id) or "", response.sheet.id]
        if response.is_handed_in:
            row += [_mark(result, label) for label in labels]
            row += [*_totals(result), " ".join(result.by_hand)]
        rows.append(row + [""] * (len(header) - len(row)))
    return to_csv([header, *rows], "utf-8-sig")


def _scores(sat: Sequence[Result], absent: int) -> Iterator[Block]:
    yield Heading("Scores")
    others = f", and {absent:,} did not" if absent else ""
    said = [f"{counted(len(sat), 'student')} handed in answers{others}."]
    if percents := [result.percent for result in sat if result.percent is not None]:
        said.append(
            f"The mean is {num(mean(percents), 1)}% and the median {num(median(percents), 1)}%. "
            f"Scores run from {num(min(percents), 1)}% to {num(max(percents), 1)}%."
        )
    yield " ".join(said)
    if void := sorted({label for result in sat for label in result.void}, key=_in_order):
        yield f"{with_verb(void)} void, and in no total or figure."
    yield from filter(None, [left_out_note(sat), *unequal(sat)])
    if unread := sum([len(result.unreadable) for result in sat]):
        yield f"{counted(unread, 'answer')} could not be read, and got no marks."
    if percents:
        yield _spread(percents)


def _spread(percents: Sequence[Fraction]) -> Plot:
    tenths = Counter(min(int(percent / 10), 9) for percent in percents)
    counts = [tenths[tenth] for tenth in range(10)]
    return histogram(
        "The spread of scores. A score on a boundary is in the bar to its right.",
        axis("Score (%)", 0, 100, 10),
        axis_over("Students", [0, max(6, max(counts) * 1.1)]),
        range(0, 101, 10),
        counts,
        labelled=True,
    )


def _parts(figures: Sequence[PartFigures], practice: PracticeSet) -> Iterator[Block]:
    if not figures:
        return
    yield Heading("Parts")
    yield (
        "*Right* is the share of students with full marks, and *Mean* their mean share of the "
        "part's marks. *r* is the correlation of a student's marks on the part with their score on "
        f"the other parts. A part separates strong from weak *well* if *r* is at least {GOOD} and "
        f"its 95% interval is above 0. It is *unclear* if that holds both 0 and {GOOD}. The "
        f"interval is approximate, and with fewer than {FEWEST} students there is no *r*."
    )
    titles = {label: problem.title for label, problem, _ in practice.sheets[0].labelled()}
    rows = [
        [
            part.label,
            plain(titles.get(part.label, "")),
            *(f"{num(100 * share, 0)}%" for share in (part.right, part.credit, part.blank)),
            num(_two_places(part.separation.r)) if part.separation else "–",
            part.in_words,
        ]
        for part in figures
    ]
    header = ["Part", "Problem", "Right", "Mean", "Blank", "r", "Separates"]
    yield table(header, rows, align="llrrrrl")
    if mixed := sorted(differing_parts(practice), key=_in_order):
        yield f"Not every sheet asks the same thing in {listing(mixed)}; the figures pool them."
    for start in range(0, len(figures), _PARTS_A_PLOT):
        some = figures[start : start + _PARTS_A_PLOT]
        right = {part.label: rounded(100 * part.right, 0) for part in some}
        yield bar_list("The share who got each part right.", _SHARE, right)
        ranges = {
            part.label: (_two_places(found.low), _two_places(found.r), _two_places(found.high))
            for part in some
            if (found := part.separation)
        }
        if ranges:
            caption = "How well each part separates strong from weak, with 95% intervals."
            yield estimates(caption, _CORRELATION, ranges)


def _mistakes(sat: Sequence[Result], practice: PracticeSet) -> Iterator[Block]:
    by_part: dict[str, list[Mistake]] = defaultdict(list)
    for mistake in common_mistakes(sat):
        by_part[mistake.label].append(mistake)
    rows: list[list[str | int]] = [
        ["" if place else label, mistake.learners, mistake.title]
        for label in practice.labels()
        for place, mistake in enumerate(by_part[label][:_MISTAKES_A_PART])
    ]
    if rows:
        yield Heading("Commonest mistakes")
        yield table(["Part", "Students", "Mistake"], rows, align="lrl")


def _set_by_hand(sat: Sequence[Result]) -> Iterator[Block]:
    rows = [
        [_in_a_cell(result), label, short(before), _mark(result, label)]
        for result in sat
        for label, before in result.by_hand.items()
    ]
    if rows:
        yield Heading("Marks set by hand")
        yield table(["Student", "Part", "Was", "Is"], rows, align="llrr")


def _marks(results: Sequence[Result], practice: PracticeSet) -> Iterator[Block]:
    labels = practice.labels()
    yield Heading("Marks by student and part")
    if len(results) * len(labels) > _MOST_CELLS:
        yield "There are too many to print. They are in `marks.csv`, beside this report."
        return
    rows = []
    for result in results:
        cells = [""] * (len(labels) + 2)
        if result.response.is_handed_in:
            marks, out_of, percent = _totals(result)
            by_part = [_mark(result, at) + "†" * (at in result.by_hand) for at in labels]
            cells = [f"{marks}/{out_of}", percent, *by_part]
        rows.append([_in_a_cell(result), *cells])
    caption = "A dagger is on a mark that was set by hand." * any(r.by_hand for r in results)
    align = "l" + "r" * (len(labels) + 2)
    yield table(["Student", "Marks", "%", *labels], rows, align=align, caption=caption)


def _mark(result: Result, label: str) -> str:
    earned = result.earned(label)
    return "void" if label in result.void else "" if earned is None else short(earned)


def _totals(result: Result) -> list[str]:
    percent = "" if result.percent is None else short(result.percent)
    return [short(result.marks), str(result.out_of), percent]


def _name(result: Result) -> str:
    return result.response.student or f"row {result.response.row}"


def _in_a_cell(result: Result) -> str:
    """A long name keeps its end, where the id is that tells namesakes apart."""
    name, half = _name(result), _NAME_LENGTH // 2
    return plain(name if len(name) <= _NAME_LENGTH else clipped(name, half) + name[-half:])


def _in_order(label: str) -> tuple[int, str]:
    return len(label), label


def _two_places(value: float) -> Decimal:
    return rounded(Fraction(value), 2)
