"""Steps in preparing data that leak the target into cross-validation, and some that do not."""

from random import Random
from typing import Literal, NamedTuple

from examdrill.author import AnyPart, Misconception, ask
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount

FIXED_RULE = Misconception("fixed-rule-as-leak", "Taking a row-by-row rule for leakage")
INSIDE_FOLDS = Misconception(
    "training-step-as-leak", "Taking work on the training folds for leakage"
)

LeakName = Literal["selection", "encoding", "hindsight", "copies", "imputation"]


class Leak(NamedTuple):
    step: str
    harm: str
    remedy: str


LEAKS: dict[LeakName, Leak] = {
    "selection": Leak(
        "Of 500 candidate features, the 20 most correlated with the target over all rows were "
        "kept.",
        "the features were chosen for how well they matched the very outcomes on which the model "
        "was then tested",
        "choose the features afresh in each round, from its training rows alone",
    ),
    "encoding": Leak(
        "Each postcode was replaced by the mean of the target over all the rows in that postcode.",
        "each row's own outcome went into its postcode average, so the model was shown part of the "
        "answer",
        "work out the postcode averages afresh in each round, from its training rows alone",
    ),
    "hindsight": Leak(
        "Each row was given one more feature from its own record: {hindsight}.",
        "one input, {hindsight}, reflects the outcome and will not be known when a real prediction "
        "is needed",
        "remove that input and keep only what is known at the time of the prediction",
    ),
    "copies": Leak(
        "Rows of a rare kind were each copied three times, before the folds were assigned row "
        "by row.",
        "copies of one row could land on both sides of the test, so the model was tested on rows "
        "that it had already seen",
        "assign the folds first, and copy rows only within each round's training data",
    ),
    "imputation": Leak(
        "Each missing feature value was filled in from the rows with the closest value of the "
        "target.",
        "the gaps in each row were filled by looking at its outcome, which will not be known for a "
        "new one",
        "fill the gaps from the other features alone, by a rule learnt from each round's training "
        "rows",
    ),
}
TERMS = {
    "encoding": ("target encoding", "mean encoding"),
    "copies": ("oversampling", "duplicating rows", "copying rows"),
}
ROW_BY_ROW = (
    "A feature with a long right tail was replaced by its logarithm, in all rows, before the folds "
    "were made.",
    "Over all the rows, a distance was converted from miles to kilometres.",
    "Before the folds were made, the month of the year was taken from each row's start date.",
)
WITHIN_TRAINING = (
    "In each round, features were standardised with the means and spreads of its training rows.",
    "In each round, rare categories were merged according to their counts in its training rows.",
    "In each round, features unrelated to the target in its training rows were dropped.",
)


def leak_parts(name: LeakName, setting: Setting[Amount], rng: Random) -> list[AnyPart]:
    """Find the step that leaks, and explain it. `rng` picks and orders the harmless steps."""
    step, harm, remedy = (text.format(hindsight=setting.target.hindsight) for text in LEAKS[name])
    fixed, inside = rng.choice(ROW_BY_ROW), rng.choice(WITHIN_TRAINING)
    other = rng.choice(
        [text for text in (*ROW_BY_ROW, *WITHIN_TRAINING) if text not in (fixed, inside)]
    )
    options = {name: step, "fixed": fixed, "inside": inside, "other": other}
    return [
        ask.choice(
            "leak",
            "Each round of cross-validation holds out one fold and trains on the rest. Which of "
            "these steps in preparing the data causes leakage?",
            options=dict(rng.sample(list(options.items()), 4)),
            answer=name,
            wordings=TERMS,
            traps=[
                FIXED_RULE.gives(
                    "fixed",
                    "That applies a fixed rule to each row by itself. It learns nothing from other "
                    "rows or from the target.",
                ),
                INSIDE_FOLDS.gives(
                    "inside",
                    "That learns only from the round's training rows, so the held-out fold stays "
                    "unseen.",
                ),
            ],
            hints=["Which step lets a held-out row's outcome shape its own prediction?"],
            steps=[
                "A step is safe if it applies a fixed rule to what is known in advance, or learns "
                "only from the training rows.",
                f"Here {harm}.",
            ],
        ),
        ask.written(
            "warning",
            f"In three or four sentences for {setting.reader}, explain what that leakage means for "
            "the reported errors, and what should be done.",
            answer=(
                "The reported errors are probably too low, so expect the model to do worse on new "
                f"{setting.cases}. The test was not a fair one: {harm}. We should {remedy}. Then "
                "we should run the comparison again, since a different model may come out best."
            ),
            checklist=[
                "Says that the reported errors are likely to be too optimistic.",
                "Explains in everyday words how the outcomes reached the model.",
                f"Gives the remedy: {remedy}.",
                "Asks for the cross-validation to be run again.",
            ],
            hints=[f"Would the model have the same help when it meets a new {setting.case}?"],
        ),
    ]
