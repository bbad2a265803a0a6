"""How `scan` reads over 10,000 marks on sheets that seeded code fills in and spoils.

Run it from the checkout: python -m tests.benchmarks.spoil_scans [FIRST_SEED]
The reader's thresholds were set on seeds below 3,000.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.generator.scan.paper import CLEAN, DOUBTFUL, class_of_choices, clean_share, trial

PAGES = 160
OUTCOMES = ("read", "review", "page refused", "misread")


def main(first=3000):
    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for half, paper in enumerate(("letter", "a4")):
            folder, start = Path(scratch, paper), int(first) + half * PAGES // 2
            practice = class_of_choices(folder, 10, "--paper", paper)
            tally += trial(folder, practice, range(start, start + PAGES // 2))
    print(f"{'':24}", *(f"{outcome:>13}" for outcome in OUTCOMES))
    for kind in (*CLEAN, "blank", *DOUBTFUL):
        print(f"{kind:24}", *(f"{tally[kind, outcome]:13,}" for outcome in OUTCOMES))
    misread = sum(count for (_, outcome), count in tally.items() if outcome == "misread")
    share = clean_share(tally)
    print(f"{misread} of {tally.total():,} misread; {share:.1%} of clean marks need no review.")
    return 0 if misread == 0 and share >= 0.98 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
