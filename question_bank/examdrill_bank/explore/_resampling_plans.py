"""A colleague's plan for oversampling, which has one planted fault or none."""

from collections.abc import Callable, Mapping
from typing import Literal

from examdrill.author import Misconception, Page

RESAMPLED_FIRST = Misconception("resampled-before-split", "Resampling before the split")
BALANCED_TEST = Misconception("balanced-test-set", "Balancing the test set")
UNCORRECTED = Misconception("uncorrected-odds", "Taking a resampled model's odds as the true odds")

Fault = Literal["order", "test", "odds", "sound"]

_OPTIONS = {
    "order": "Copies of training rows can land in the test set",
    "test": "The test set is rebalanced after it is split off",
    "odds": "The reported probabilities will be too high",
    "sound": "The steps are sound, and can stay as they are",
}
_PASSED = {"order": RESAMPLED_FIRST, "test": BALANCED_TEST, "odds": UNCORRECTED}
# The mistake of seeing each fault where it is absent, and why it is absent.
_IMAGINED = {
    "order": (
        Misconception("faulted-sound-split", "Seeing a leak where the split comes first"),
        "She splits first, so every copy stays in the same set as its original.",
    ),
    "test": (
        Misconception(
            "faulted-sound-test-set", "Seeing resampling of the test set after the split"
        ),
        "She does no resampling of the test set after the split.",
    ),
    "odds": (
        Misconception("faulted-corrected-odds", "Overlooking a correction that is made"),
        "She adjusts the probabilities to the original share of positives.",
    ),
}
# What each plan does to the results, and what to do about it.
_EFFECTS = {
    "order": (
        "With copying before the split, the same positive can be in both sets. The test rows are "
        "then neither unseen nor in their true mix, so the model looks too good.",
        "Split first, and oversample the training set alone.",
    ),
    "test": (
        "Only {rate} of the real data are positives. A test set with extra positives makes the "
        "precision look better than it will be in use.",
        "Leave the test set as it is, and oversample the training set alone.",
    ),
    "odds": (
        "The model learns from far more positives than the true {rate}, so its probabilities "
        "overstate the risk.",
        "Scale the odds back to the true share of positives before reporting them.",
    ),
    "sound": (
        "The test rows are unseen and have about the true {rate} of positives, and the "
        "probabilities are adjusted for the copying.",
        "The results can be trusted, and nothing needs to change.",
    ),
}


def ask_about_plan(
    page: Page, fault: Fault, rate: str, shuffled: Callable[[Mapping[str, str]], dict[str, str]]
) -> None:
    """A choice and a written part. `rate` is the true percentage of positives."""
    steps = "split the rows at random, then oversample the training set"
    if fault == "order":
        steps = "oversample the data, then split the rows at random"
    elif fault == "test":
        steps = "split the rows at random, then oversample each of the two sets"
    report = "adjust the fitted probabilities to the original share of positives"
    if fault == "odds":
        report = "take the fitted probabilities as they stand"
    effect, cure = (text.format(rate=rate) for text in _EFFECTS[fault])

    part = page.choice("fault", fault, shuffled(_OPTIONS))
    part.ask(f"""A colleague would {steps}, then fit a logistic regression and measure
        its precision on the test set. To report risks, she would {report}. Which is true of her
        plan?""")
    part.hint("Follow a copied row through the steps, and ask what each set then stands for.")
    if fault != "sound":
        part.trap(_PASSED[fault], "sound", effect)
    for name, (mistake, reason) in _IMAGINED.items():
        part.step(effect if name == fault else reason)
        if name != fault:
            part.trap(mistake, name, reason)

    written = page.written("explain", marks=2)
    written.work(3)
    written.ask("""Tell your colleague whether her results could be trusted, and why. Say what she
        should change, if anything.""")
    written.hint("Ask whether the test and the probabilities reflect new cases as they come.")
    written.model(f"{effect} {cure}")
    written.point(f"Explains, to this effect: {effect}")
    written.point(f"Concludes, to this effect: {cure}")
    written.weak("Oversampling duplicates rows, so the results will be biased.")
    written.why("It could be said of any plan. It ignores where in her steps the copying comes.")
