"""Rewrites the bank's index.json.

Run it from the checkout: python -m tests.question_bank.write_index [QUESTION|TOPIC ...]
"""

import sys

from examdrill.bank import index
from examdrill.bank.discovery import Bank
from examdrill.bank.selection import questions
from examdrill.errors import UserError

COMMAND = "python -m tests.question_bank.write_index"


def main(what: list[str]) -> None:
    bank = Bank()
    kept = (
        {name: facts for name, facts in index.read().items() if name in bank.entries}
        if what
        else {}
    )
    measured = {entry.id: index.measure(entry) for entry in questions(bank, what)}
    index.PATH.write_bytes(index.encode(kept | measured))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except UserError as error:
        sys.exit(str(error))
