"""A written part in which the learner judges what a colleague says, which may be right or wrong.

A pool is a TOML file with the sentence that `ask`s for the judgement, a `hint`, and a table of
`claims`. Each has what the colleague `says`, the `model` answer and its `points`, and a `weak`
answer with `why` it loses marks. The question fills the braces in all of them.

A claim may also have sentences `here`, about the problem's own numbers. The first for which the
problem has all the facts ends the model answer.
"""

from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from examdrill.author import Page
from examdrill_bank.common.pools import read_pool


def judge_claim(page: Page, pool: Path, name: str, /, **facts: object) -> None:
    texts = _read(pool)
    claim = texts["claims"][name]
    part = page.written("judge-claim", marks=len(claim["points"]))
    part.ask(f'A colleague says, "{claim["says"]}" {texts["ask"]}'.format_map(facts))
    part.work(4)
    part.hint(texts["hint"].format_map(facts))
    part.model(claim["model"].format_map(facts))
    known = [text for text in claim.get("here", ()) if _needs(text) <= facts.keys()]
    if known:
        part.model(known[0].format_map(facts))
    for point in claim["points"]:
        part.point(point.format_map(facts))
    part.weak(claim["weak"].format_map(facts))
    part.why(claim["why"].format_map(facts))


def _needs(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@cache
def _read(pool: Path) -> dict[str, Any]:
    return read_pool(pool, dict[str, Any])
