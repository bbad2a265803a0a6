"""The tables that come with a paper."""

from collections.abc import Iterable, Iterator

import msgspec

from examdrill.bank.discovery import BUILT_IN, EXAMS_FOLDER, Bank
from examdrill.bank.exams import Exam
from examdrill.errors import UserError
from examdrill.model.blocks import Block
from examdrill.model.proof import proofread_blocks

FOLDER = f"{EXAMS_FOLDER}/tables"


def read_tables(bank: Bank, exam: Exam, names: Iterable[str]) -> Iterator[Block]:
    """Each is a JSON list of blocks, in the exam's own bank or else in the built-in one."""
    for name in names:
        own = bank.home_of(exam)[0] / FOLDER / f"{name}.json"
        path = own if own.exists() else BUILT_IN / FOLDER / own.name
        if not path.is_file():
            raise UserError(f"{exam.title} has the table '{name}', but {own} does not exist.")
        try:
            blocks = msgspec.json.decode(path.read_text("utf-8-sig"), type=list[Block])
            if not path.is_relative_to(BUILT_IN):
                proofread_blocks(blocks)
        except (ValueError, msgspec.DecodeError, UserError) as error:
            raise UserError(f"{path} is not a list of blocks: {error}") from None
        yield from blocks
