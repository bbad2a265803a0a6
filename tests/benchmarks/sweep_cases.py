"""Draw many PA papers, check each, and have real R print their listings.

Run it from the checkout: python -m tests.benchmarks.sweep_cases [PAPERS OF EACH STORY]
"""

import sys
from collections import Counter
from statistics import median
from time import process_time

from examdrill.bank.checking.marks import marking_fault
from examdrill.bank.checking.sums import false_sum
from tests.question_bank.cases.papers import STORIES, drawn, is_printed, listings, printed_by_r


def main(size):
    faults, seconds, keys = [], [], Counter()
    for story in STORIES:
        studies = []
        for seed in range(size):
            start = process_time()
            _, study = drawn.__wrapped__(story, seed)
            seconds.append(process_time() - start)
            studies.append(study)
            found = (marking_fault(task) or false_sum(task) for task in study.tasks)
            faults += [f"{story} {seed}: {fault}" for fault in found if fault]
            keys.update(part.answer for part in study.tasks[11].parts if part.name == "model")
        outputs = printed_by_r("Rscript", [study.files for study in studies])
        for seed, (study, output) in enumerate(zip(studies, outputs, strict=True)):
            wrong = [listing for listing in listings(study) if not is_printed(listing, output)]
            faults += [f"{story} {seed}: R does not print\n{listing}" for listing in wrong]
    print(*faults, sep="\n")
    print(f"{len(seconds)} papers, {len(faults)} faults. The model to use: {dict(keys)}.")
    print(f"A draw took {median(seconds):.2f} s at the median, and {max(seconds):.2f} s at most.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 50))
