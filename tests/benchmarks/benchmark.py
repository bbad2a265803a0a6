"""Whole-process CPU time of each job, in units of `python -c "import click, jinja2"`.

Run it from the checkout: python -m tests.benchmarks.benchmark [WORD ...]
Words select the jobs whose names contain them. It needs a Unix, for os.wait4.
"""

import csv
import json
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

CORE = "count-outcomes rescale-cutoff tie-at-cutoff compare-rankings"
UNIT = [sys.executable, "-c", "import click, jinja2"]
EXAMDRILL = [sys.executable, "-m", "examdrill"]
MAKE = f"make {CORE} -n 20 --seed 1 -o set"
CHECK_DRAWS = 100
MARKED = 200
# With tables, plots and printouts among them.
TWENTY = (
    f"{CORE} move-cutoff auc-pairs roc-curve gain-lift cost-cutoff level-error ordered-logit "
    "odds-ratio interaction aic-bic tree-prediction prune-tree boosting-step kmeans-step linkage "
    "ridge-lasso"
)


class Job(NamedTuple):
    """`limit` is in units, or is a multiple of the job named by `of`.

    `wall` limits the time by the clock, as a share of the CPU time, on two cores or more.
    `drive` is given the running process, and must make it end.
    The whole process's time, with its start, is shared among so many `actions`.
    """

    name: str
    arguments: str
    limit: float | None = None
    megabytes: int | None = None
    of: str | None = None
    prepare: Callable[[], object] | None = None
    runs: int = 5
    wall: float | None = None
    drive: Callable[[subprocess.Popen], object] | None = None
    actions: int = 1


def write_csv(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def rosters():
    for size in (30, 300):
        write_csv(f"{size}.csv", [["Name", "ID"], *([f"Learner {n}", n] for n in range(size))])


def answers(sheets=300):
    """A class in which everyone has a sheet of their own and falls for every third trap."""
    shutil.rmtree("class", ignore_errors=True)
    measure([*EXAMDRILL, *f"make {CORE} -n 20 --versions {sheets} -f html -o class".split()])
    rng, rows = Random(1), []
    for sheet in json.loads(Path("class/set.json").read_bytes())["sheets"]:
        parts = [part for problem in sheet["problems"] for part in problem["parts"]]
        typed = {
            p["label"]: rng.choice([p["key"], p["key"], *[*p["traps"].values()][:1]]) for p in parts
        }
        rows.append({"sheet": sheet["id"], **typed})
    write_csv("answers.csv", [rows[0], *(row.values() for row in rows)])


def scans():
    """A copier's PDF of 300 dpi JPEGs, whose sheets are full of choices."""
    from tests.generator.scan.paper import class_of_choices, feeder_pdf, sat

    practice = class_of_choices("scanned", 120)
    papers = (sat("scanned", practice, n, seed=n, dpi=300)[0] for n in range(120))
    feeder_pdf("scans.pdf", (paper.spoilt(by_phone=False) for paper in papers))


def scores():
    rng = Random(1)
    rows = ((int(rng.random() < (p := rng.random())), p) for _ in range(1_000_000))
    with Path("scores.csv").open("w") as file:
        file.write("outcome,score\n")
        file.writelines(f"{outcome},{score}\n" for outcome, score in rows)


def history(answers=10_000):
    from tests.generator.study.progress.history import fill

    home = Path(os.environ["EXAMDRILL_HOME"])
    shutil.rmtree(home, ignore_errors=True)
    fill(home, answers)


def planned_history(answers=10_000):
    history(answers)
    measure([*EXAMDRILL, "plan", "pa", "--date", "2999-01-01"])


def enter(server):
    """A browser that has been let in, the server's address, and its first page."""
    address = server.stdout.readline().decode().strip()
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    return browser, address, browser.open(address).read().decode()


def visit(server):
    """Fetch the first page and the files that it needs, as a browser would, and then stop."""
    browser, address, page = enter(server)
    for path in re.findall(r'"(/static/[^"]+)"', page):
        browser.open(urljoin(address, path)).read()
    server.send_signal(signal.SIGINT)


def guess(server):
    """Work through a drill, fetching the page that follows each answer, and then stop."""
    browser, address, _ = enter(server)
    reply = browser.open(urljoin(address, "/sittings"), b"what=odds-ratio&count=100")
    marked = 0
    while marked < MARKED:
        page = reply.read().decode()
        fields = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page))
        label = fields.get("part")
        if attempt := fields.get(f"{label}.attempt"):
            guesses = "AB" if 'type="radio"' in page else "78"
            fields |= {"do": "answer", f"{label}.0": guesses[int(attempt) - 1]}
            marked += 1
        else:
            fields["do"] = "mark" if label else "next"
        reply = browser.open(reply.url, urlencode(fields).encode())
    server.send_signal(signal.SIGINT)


JOBS = [
    Job("help", "--help", 3),
    Job("list", "list", 3),
    Job("list for an exam", "list --for pa", 3),
    Job("20 core, HTML", f"{MAKE} -f html", 2.5, 300),
    Job("20 from the bank, HTML", "make -n 20 --seed 1 -o set -f html", 10),
    Job("20 for an exam, HTML", "make --for pa -n 20 --seed 1 -o set -f html", 8),
    Job("an SRM mock, HTML", "make --mock srm --seed 1 -o set -f html", 10, 300),
    Job("30 versions of 20, HTML", f"{MAKE} -f html --versions 30", 9, 300),
    Job(
        "300 versions of 20, HTML",
        f"{MAKE} -f html --versions 300",
        12,
        300,
        "30 versions of 20, HTML",
        runs=1,
    ),
    Job("30 versions of 20, PDF", f"{MAKE} -f pdf --versions 30", 55, 400, runs=3, wall=0.6),
    Job("a class from the bank, PDF", "make -n 20 --seed 1 -o set -f pdf --versions 30", runs=3),
    Job("30 versions of 20, Word", f"{MAKE} -f docx --versions 30", 60, 300, runs=3),
    Job("one sheet of 1,000, PDF", "make -n 1000 --seed 1 -o set -f pdf", megabytes=600, runs=1),
    Job("30 students by 20, PDF", f"{MAKE} -f pdf --roster 30.csv", prepare=rosters, runs=3),
    Job(
        "300 students by 20, PDF",
        f"{MAKE} -f pdf --roster 300.csv",
        12,
        1000,
        "30 students by 20, PDF",
        runs=1,
    ),
    *(
        Job(
            f"PA mock {seed}, HTML", f"make --mock pa --seed {seed} -f html -o set", 30, 300, runs=3
        )
        for seed in (1, 2, 3)
    ),
    Job("quiz, first prompt", "quiz count-outcomes", 4),
    Job("quiz for an exam, first prompt", "quiz --for pa", 4),
    Job("quiz, first prompt after 10,000 answers", "quiz count-outcomes", 4, prepare=history),
    Job("quiz for an exam by plan, long history", "quiz", 4, prepare=planned_history),
    Job(
        "web, first page after 100,000 answers",
        "web --port 0 --no-browser",
        6,
        prepare=partial(planned_history, 100_000),
        drive=visit,
    ),
    Job(
        "web, an answer marked after 100,000",
        "web --port 0 --no-browser",
        0.5,
        prepare=partial(history, 100_000),
        runs=3,
        drive=guess,
        actions=MARKED,
    ),
    Job("mark 300 learners by 20", "mark class answers.csv", 25, prepare=answers, runs=3),
    Job(
        "results of 120 learners by 20",
        "mark class answers.csv --results set",
        150,
        500,
        prepare=partial(answers, 120),
        runs=3,
    ),
    Job("scan 120 pages", "scan scanned scans.pdf -o read.csv", 250, 500, prepare=scans, runs=1),
    Job("solve a million rows", "solve scores.csv", 40, 500, prepare=scores, runs=3),
    Job(
        "export 100 Moodle variants",
        "export moodle rescale-cutoff --variants 100 -o m.xml --force",
        5,
    ),
    *(
        Job(
            f"export 10,000 {system} variants",
            f"export {system} {TWENTY} --variants 500 --seed 1 -o large --force",
            megabytes=400,
            runs=1,
        )
        for system in ("Moodle", "Canvas", "Anki")
    ),
    Job("check the bank", f"check --draws {CHECK_DRAWS}", runs=1),
]


def measure(command, drive=None):
    """A command's CPU seconds and peak megabytes."""
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(command, **quiet | ({"stdout": subprocess.PIPE} if drive else {}))
    if drive:
        drive(process)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def report(job, units, seconds, elapsed, megabytes, results):
    """Print a job's line, and return whether it met its limits."""
    cost, met = f"{units:.{1 + (units < 1)}f} units", job.limit is None or units <= job.limit
    if job.of in results:
        multiple = seconds / results[job.of]
        cost, met = f"{cost}, {multiple:.1f} times the smaller job", multiple <= job.limit
    if job.arguments.startswith("check"):
        questions = len(json.loads(subprocess.check_output([*EXAMDRILL, "list", "--json"])))
        rate = questions * 3 * CHECK_DRAWS / elapsed
        cost, met = f"{rate:.0f} draws a second, {seconds / elapsed:.1f} cores", rate >= 500
    if job.wall:
        cost = f"{cost}, wall time {elapsed / seconds:.0%} of that"
        met = met and elapsed / seconds <= job.wall
    met = met and megabytes <= (job.megabytes or megabytes)
    print(f"{job.name:42} {cost:42} {megabytes:5.0f} MB  {'ok' if met else 'OVER'}", flush=True)
    return met


def main(words):
    # An installed package has its bytecode compiled.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    results, met = {}, []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["EXAMDRILL_HOME"] = str(Path(folder, "home"))
        measure([*EXAMDRILL, *f"{MAKE} -f html".split()])
        for job in JOBS:
            if words and not any(word in job.name for word in words):
                continue
            if job.prepare:
                # In a process of its own, since a child's peak memory starts from its parent's.
                helper = multiprocessing.Process(target=job.prepare)
                helper.start()
                helper.join()
            runs, unit_runs, walls = [], [], []
            for _ in range(job.runs):
                shutil.rmtree("set", ignore_errors=True)
                unit_runs += [measure(UNIT)[0] for _ in range(15 // job.runs)]
                start = perf_counter()
                runs.append(measure([*EXAMDRILL, *job.arguments.split()], job.drive))
                walls.append(perf_counter() - start)
            seconds = median(seconds for seconds, _ in runs)
            units = seconds / median(unit_runs) / job.actions
            megabytes = max(peak for _, peak in runs)
            met.append(report(job, units, seconds, median(walls), megabytes, results))
            results[job.name] = seconds
        print(f"One unit was {1000 * median(unit_runs):.0f} ms.")
        os.chdir(Path(__file__).parent)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
