from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say_json, tell, warn
from examdrill.errors import UserError

if TYPE_CHECKING:
    from decimal import Decimal

    from examdrill.model.problem import Article
    from examdrill.model.sheets import Paper

MAX_CUTOFFS = 100


@click.command("solve")
@click.argument("path", metavar="FILE", type=options.FILE)
@click.option("--outcome", metavar="COL", help="The column of outcomes.")
@click.option("--score", "scores", metavar="COL", multiple=True, help="A model's column of scores.")
@click.option("--positive", metavar="VALUE", help="The outcome that is the positive class.")
@click.option(
    "--points-to", metavar="VALUE", help="The outcome that a higher score in the file points to."
)
@click.option(
    "--confidence-in",
    metavar="COL",
    multiple=True,
    help="The score is the confidence in this column's predicted label.",
)
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The scores' decimal mark.")
@click.option(
    "--cutoff",
    "cutoffs",
    metavar="C",
    multiple=True,
    help="Flag scores of at least C.  [default: 0.5, if the scores lie from 0 to 1]",
)
@options.encoding_option
@options.json_option
@options.format_option
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A file such as report.pdf, or a folder.  [default with -f: output/]",
)
@options.paper_option
@click.option("--force", is_flag=True, help="Replace files that exist.")
@options.templates_option
def command(
    path: Path,
    outcome: str | None,
    scores: tuple[str, ...],
    positive: str | None,
    points_to: str | None,
    confidence_in: tuple[str, ...],
    decimal: str | None,
    cutoffs: tuple[str, ...],
    encoding: str | None,
    as_json: bool,
    formats: tuple[str, ...],
    output: Path | None,
    paper: "Paper",
    force: bool,
) -> None:
    """Work through your own scores, from a CSV or xlsx file.

    It picks columns and the positive class only where the file has one sensible reading.

    \b
    Examples:
      examdrill solve scores.csv
      examdrill solve scores.xlsx --outcome lapsed --score glm --score gbm
      examdrill solve scores.csv --cutoff 0.2 --cutoff 0.5 -o report.pdf
    """
    from examdrill.model.problem import Article
    from examdrill.solve import report
    from examdrill.solve.cases import read_cases
    from examdrill.solve.columns import Request
    from examdrill.solve.metrics import Model

    exact_cutoffs = _cutoffs(cutoffs)
    if points_to and confidence_in:
        raise UserError("Give --points-to or --confidence-in, but not both.")
    request = Request(outcome, scores, positive, points_to, confidence_in, decimal, encoding)
    cases = read_cases(path, request, tell, warn)
    models = [Model(column, cases.is_positive) for column in cases.scores]
    for remark in filter(None, map(report.worse_than_chance, models)):
        warn(f"{remark} If it points to the other, say so with --points-to.")
    if not cutoffs and all(m.score(0) <= 1 and m.score(m.groups - 1) >= 0 for m in models):
        exact_cutoffs = _cutoffs(["0.5"])
        tell("Taking 0.5 as the cutoff.")
    elif not cutoffs:
        tell(
            "The scores do not all lie from 0 to 1, so no cutoff is assumed: give one with "
            "--cutoff."
        )
    if as_json:
        if models[0].auc is None:
            warn("AUC is undefined, because every case has the same outcome.")
        say_json(report.as_json(models, exact_cutoffs))
        if not (formats or output):
            return
    article = Article(
        f"Worked solution: {path.name}", report.as_blocks(cases, models, exact_cutoffs)
    )
    if formats or output:
        _write(article, formats, output or Path("output"), paper, force=force)
    else:
        from examdrill.terminal.screen import Screen
        from examdrill.terminal.views import show_article

        show_article(Screen(), article)


def _cutoffs(typed: Sequence[str]) -> list["Decimal"]:
    from examdrill.solve.numbers import exact_score

    if len(typed) > MAX_CUTOFFS:
        raise UserError(f"Give at most {MAX_CUTOFFS} cutoffs.")
    cutoffs = []
    for text in typed:
        if (cutoff := exact_score(text)) is None or abs(cutoff.adjusted()) > 30:
            raise UserError(f"--cutoff takes a number such as 0.25, not '{text}'.")
        cutoffs.append(cutoff)
    return list(dict.fromkeys(cutoffs))


def _write(
    article: "Article", formats: Sequence[str], output: Path, paper: "Paper", *, force: bool
) -> None:
    from examdrill.pages.formats import DEFAULT_FORMATS, EXTENSIONS
    from examdrill.pages.printer import Printer
    from examdrill.pages.style import Style
    from examdrill.system.files import refuse_existing, staged

    named = [
        form for form, extension in EXTENSIONS.items() if output.suffix.lower() == f".{extension}"
    ]
    if named and set(formats) - set(named):
        raise UserError(f"{output} is one {named[0]} file. For other formats, give -o a folder.")
    folder = output.parent if named else output
    printer = Printer(options.templates_folder(), warn)
    with staged(folder) as staging:
        for form in named or dict.fromkeys(formats or DEFAULT_FORMATS):
            name = Path(output.name if named else f"solution.{EXTENSIONS[form]}")
            refuse_existing(folder / name, force=force)
            page = printer.page(
                form, "article", Style(paper), title=article.title, body=article.blocks
            )
            staging.write(name, [page])
        staging.commit()
    for name in staging.paths:
        tell(f"Wrote {folder / name}")
