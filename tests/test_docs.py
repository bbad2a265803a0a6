import json
import re
import runpy

import pytest

from examdrill.cli import COMMANDS
from tests.support import BANK, ROOT, posed, run, snapshot

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_list_of_questions_is_current():
    script = runpy.run_path(str(ROOT / "docs/list_questions.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run docs/list_questions.py"


def test_each_questions_example_can_be_posed():
    text = (ROOT / "docs/questions.md").read_text("utf-8")
    examples = dict(re.findall(r"^### (\S+).*?```json\n(.*?)\n", text, re.S | re.M))
    assert list(examples) == list(BANK.entries)
    assert all(posed(question, **json.loads(given)).parts for question, given in examples.items())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command):
    docs = "".join(page.read_text("utf-8") for page in PAGES)
    options = re.findall(r"^  (--[a-z-]+)", run(command, "--help").stdout, re.M)
    assert [option for option in options if option not in docs] == []


def test_the_sample_is_what_its_set_file_prints():
    sample = ROOT / "output/sample"
    run("render", sample, "-f", "markdown", "-o", "again")
    assert snapshot("again").items() <= snapshot(sample).items()
