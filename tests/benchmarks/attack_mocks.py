"""What SRM's mock papers are made of, and how far their keys can be guessed.

Run it from the checkout: python -m tests.benchmarks.attack_mocks [PAPERS]
"""

import sys
from collections import Counter, defaultdict
from random import Random

from examdrill.bank.checking.sighting import sighting
from examdrill.bank.checking.tells import best_tell, combination
from examdrill.bank.discovery import Bank
from examdrill.bank.drawing import from_code
from examdrill.bank.mocks.planning import plan_paper
from examdrill.bank.mocks.questions import draw_questions


def main(papers):
    bank = Bank()
    exam = bank.exam("srm")
    made_of, keys, sightings = Counter(), defaultdict(Counter), []
    for seed in range(papers):
        picks = plan_paper(bank, exam, exam.mock.conceptual, Random(seed))
        for pick, problem in zip(picks, draw_questions(picks, seed), strict=True):
            [choice] = problem.parts
            whole = from_code(bank, problem.code)
            [part] = [part for part in whole.parts if part.name == choice.name]
            step = pick.step
            made_of.update({pick.level: 1, "conceptual": step.conceptual, "pooled": step.pooled})
            for group in ("all", part.kind, f"{problem.question} {part.name}"):
                keys[group][choice.key] += 1
            sightings.append(sighting(problem.question, seed, part, choice))
    print("A paper:", ", ".join(f"{n / papers:.1f} {name}" for name, n in sorted(made_of.items())))
    print("Keys at A to E, in percent, by kind and for the steps that lean most:")
    for group, times in keys.items():
        shares = [100 * times[letter] / times.total() for letter in "ABCDE"]
        if " " not in group or (times.total() >= 20 and max(shares) > 40):
            print(f"  {group:36} {times.total():6,}", *(f"{share:5.1f}" for share in shares))
    for lead in best_tell(sightings), combination(sightings):
        print(f"{lead.rule}: {100 * lead.share:.1f} points, give or take {100 * lead.error:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 150)
