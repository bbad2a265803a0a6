"""Small pieces of English that several topics need."""

from collections.abc import Sequence

from examdrill.author import fmt

# What a learner may type for each verdict on two models.
WINNER_WORDINGS = {
    "first": ("model one", "first model", "M1"),
    "second": ("model two", "second model", "M2"),
    "equal": ("tie", "tied", "same", "neither", "both the same", "no difference"),
}


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def is_are(names: Sequence[str]) -> str:
    return "are" if len(names) > 1 else "is"


def capitalised(title: str) -> str:
    """Unlike `str.capitalize`, this leaves AUC alone."""
    return title[0].upper() + title[1:]


def coded(names: Sequence[str]) -> str:
    """A list of variables' names, each set as code."""
    return fmt.listing(f"`{name}`" for name in names)
