"""Made-up histories, for tests and for the benchmark."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from examdrill.bank.discovery import Bank
from examdrill.study.progress.database import NAME
from examdrill.study.progress.log import Record
from examdrill.study.progress.store import Store

START = datetime(2025, 3, 3, 20, tzinfo=UTC)


def record(problem="p1", part="a", verdict="right", *, day=0, **changes):
    """One try, by default an unaided right answer to an easy problem of one part."""
    fields = {"question": "rescale-cutoff", "topic": "cutoffs", "title": "Rescaled scores"}
    fields |= {"level": "easy", "code": None, "parts": 1, "marks": 1, "attempt": 1, "hints": 0}
    fields |= {"typed": "0.2", "credit": float(verdict == "right"), "time": START + timedelta(day)}
    return Record(problem=problem, part=part, verdict=verdict, **fields | changes)


def fill(home, answers=10_000):
    """Add answers to the store in the folder `home`: four a problem, over the whole bank."""
    rng, entries = Random(answers), list(Bank().entries.values())
    records, a_day = [], max(10, answers // 1000)
    for number in range(answers):
        problem, part = divmod(number, 4)
        entry = entries[problem % len(entries)]
        fields = {"question": entry.id, "topic": entry.topic, "parts": 4, "day": problem // a_day}
        if rng.random() < 0.2:
            fields |= {"verdict": "wrong", "misconception": "slip", "misconception_title": "A slip"}
        records.append(record(f"made-up/{problem}", "abcd"[part], **fields))
    with Store(Path(home, NAME)) as store:
        store.append(records)
