"""What a heading says of its column: a prediction, a confidence, or the score of one class."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from examdrill.solve.classes import MEANS_YES, Classes
from examdrill.tables.reading import folded

OUTCOME = re.compile(
    r"(?:actual|true|observed)?(?:outcomes?|y|labels?|target|class|response|event)"
    r"|actuals?|truth|groundtruth|observed|obs|ytrue|ytest"
)
# These hold the outcomes in some files, and what a model predicted in others.
OUTCOME_OR_PREDICTION = re.compile(r"labels?|class|response")

_LONGEST_HEADING = 200
_WORD = re.compile(r"(?<![^\W_])-\d+|\d+(?:\.\d+)?|[^\W\d_]+|[<>]|(?<![^\W_])[-+](?!\s*\w)")
_PREDICTION = re.compile(
    r"y?pred(?:s|ict(?:ed|ions?)?)?(?:class|label)?|y?hat|scored|forecast|flagged|likely"
)
_CONFIDENCE = re.compile(r".*(?:confidence|certainty).*|conf|predictionscore|maxprob.*")
_PROBABILITY = re.compile(r"pr?|prob(?:s|as?|ability|abilities)?|conf(?:idence)?|class|chance")
_SCORE = re.compile(r"scores?|pred(?:s|ict(?:ed|ions?)?)?|logits?|risk|likelihood")
_NOT = ("not", "non", "no")
# Stands for the outcome's own heading inside another, as in KNIME's "P (lapsed=1)".
_THE_OUTCOME = "@"


class Mention(NamedTuple):
    """A class in a heading. The 0 of `prob_0` is surely one; that of `glm_0` may be."""

    is_positive: bool
    is_sure: bool
    # As in "Prediction (lapsed) (Confidence)", which is not the score for a lapse.
    is_the_outcomes_name: bool = False


def words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:_LONGEST_HEADING])
    return [re.sub(r"\.0+$", "", word) for word in _WORD.findall(spaced.casefold())]


def is_prediction(heading: str) -> bool:
    return any(map(_PREDICTION.fullmatch, words(heading)))


def is_models_label(heading: str) -> bool:
    """Narrower than `is_prediction`: a rule may have "flagged" a case, with no model."""
    return bool(re.search("pred|label|yhat", folded(heading)))


def is_confidence(heading: str) -> bool:
    return bool(_CONFIDENCE.fullmatch(folded(heading)))


def contains(heading: str, name: str) -> bool:
    return _span(words(heading), [_joined(name)]) is not None


def mention(heading: str, classes: Classes, neighbours: Iterable[str] = ()) -> Mention | None:
    """The class that a heading names. `neighbours` are the headings of the other scores."""
    parts = _assessed(heading, classes)
    sides = _spellings(classes)
    span = _span(parts, sides)
    if span is None and classes.are_usual and not OUTCOME.fullmatch(folded(classes.name)):
        sides = {_THE_OUTCOME: MEANS_YES[classes.positive]}
        span = _span(parts, sides)
    if span is None:
        return None
    before, named, after = parts[: span.start], "".join(parts[span]), parts[span.stop :]
    side = sides[named]
    # One of a series, such as prob_0, prob_1 and prob_2, may be a model's number.
    in_series = any(
        other[: len(before)] == before and other[len(before) + 1 :] == after
        for other in (_assessed(neighbour, classes) for neighbour in neighbours)
        if len(other) > len(before) and (before or after)
    )
    if before and before[-1] in _NOT:
        before, side = before[:-1], not side
    is_tidymodels = heading.startswith(".") and before == ["pred"]
    is_sure = is_tidymodels or _is_class_score(before, named, after, classes)
    return Mention(side, is_sure and not in_series, named == _THE_OUTCOME)


def _is_class_score(before: list[str], named: str, after: list[str], classes: Classes) -> bool:
    before, after = ([w for w in part if w not in (_THE_OUTCOME, "of")] for part in (before, after))
    if not all(map(_is_score_word, after)):
        return False
    if named == _THE_OUTCOME or (len(named) > 1 and not named.lstrip("-").isdigit()):
        return bool(after) or all(map(_is_score_word, before[-1:]))
    # Where the classes are 1 and 2, prob_1 may count them from 0.
    if named.isdigit() and not classes.are_usual:
        return False
    return before == ["prediction", "score"] or any(map(_PROBABILITY.fullmatch, before[-1:]))


def _is_score_word(word: str) -> bool:
    return bool(_PROBABILITY.fullmatch(word) or _SCORE.fullmatch(word))


def _spellings(classes: Classes) -> dict[str, bool]:
    # A lone y, n, t or f is seldom a label unless the outcome uses it.
    synonyms = [label for label in MEANS_YES if len(label) > 1 or label.isdigit()]
    return {
        _joined(label): side
        for label in (*synonyms, classes.negative, classes.positive)
        if (side := classes.side(label)) is not None
    }


def _assessed(heading: str, classes: Classes) -> list[str]:
    parts, name = words(heading), _joined(classes.name)
    is_in_a_label = any(name in _joined(label) for label in (classes.positive, classes.negative))
    if (len(name) == 1 or not is_in_a_label) and (span := _span(parts, [name])):
        parts[span] = [_THE_OUTCOME]
    return parts


def _joined(text: str) -> str:
    return "".join(words(text))


def _span(parts: list[str], wanted: Iterable[str]) -> slice | None:
    """The run of words that spells one of these: the last to end, and of those the longest."""
    spellings = set(wanted)
    for stop in range(len(parts), 0, -1):
        for start in range(stop):
            if "".join(parts[start:stop]) in spellings:
                return slice(start, stop)
    return None
