"""Reads exported files by the systems' own rules, with none of the exporter's code."""

import re
from base64 import b64decode
from decimal import Decimal
from fractions import Fraction
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from examdrill.bank.discovery import Bank
from examdrill.bank.drawing import from_code
from tests.support import run

OWN = Path(__file__).with_name("bank")
BANK = Bank([OWN])
FILES = {"moodle": "out.xml", "canvas": "out.zip", "anki": "out.apkg"}

# Moodle: a gap runs to the first } without a backslash, and ~ and # part its pieces likewise.
_GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
_ALTERNATIVE = re.compile(r"(=|%-?\d+%)?(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")


def export(system, *arguments, folder=Path()):
    path = folder / FILES[system]
    run("export", system, "--bank", OWN, "--seed", 1, "--force", "-o", path, *arguments)
    return path


def problem_of(solution):
    return from_code(BANK, re.search(r"Problem code: ([\w-]+)", solution)[1])


def visible(html):
    """The text that a browser shows."""
    pieces = []
    parser = HTMLParser()
    parser.handle_data = pieces.append
    parser.feed(html)
    parser.close()
    return "".join(pieces).replace("\u2060", "")


class Alternative(NamedTuple):
    credit: Fraction
    text: str
    feedback: str

    @property
    def right(self):
        return self.credit == 1


class Gap(NamedTuple):
    weight: int
    type: str
    alternatives: list[Alternative]

    def match(self, typed):
        """The first alternative that fits, in floats, with Moodle's allowance for them."""
        for alternative in self.alternatives:
            if self.type == "NUMERICAL":
                centre, tolerance = alternative.text.split(":")
                assert _DECIMAL.fullmatch(centre) and _DECIMAL.fullmatch(tolerance)
                # The database is given 14 significant digits.
                centre = float(f"{float(centre):.14g}")
                reach = float(tolerance) + 1e-14 * max(1, abs(centre))
                if centre - reach <= float(typed) <= centre + reach:
                    return alternative
            elif self.type == "SHORTANSWER":
                pattern = ".*".join(map(re.escape, alternative.text.split("*")))
                if re.fullmatch(pattern, typed.strip(), re.IGNORECASE):
                    return alternative
            elif visible(alternative.text) == typed:
                return alternative
        return Alternative(0, typed, "")


class MoodleQuestion(NamedTuple):
    category: str
    type: str
    name: str
    html: str
    gaps: list[Gap]
    solution: str
    files: dict[str, bytes]


def read_moodle(path):
    """Each question, with {#} where its gaps were."""
    questions = []
    for node in ElementTree.parse(path).getroot():
        if node.get("type") == "category":
            category = node.findtext("category/text")
            continue
        html, solution = node.findtext("questiontext/text"), node.findtext("generalfeedback/text")
        gaps = read_gaps(html)
        files = {}
        for area in node.iterfind("*[@format]"):
            kept = {file.get("name"): b64decode(file.text) for file in area.iter("file")}
            assert set(
                re.findall(r'"examdrillPLUGINFILEexamdrill/(.*?)"', area.findtext("text"))
            ) == set(kept)
            files |= kept
        name, html = node.findtext("name/text"), _GAP.sub("{#}", html)
        questions.append(
            MoodleQuestion(category, node.get("type"), name, html, gaps, solution, files)
        )
    return questions


def read_gaps(html):
    return [
        Gap(int(weight), kind, [_alternative(one) for one in re.split(r"(?<!\\)~", body)])
        for weight, kind, body in _GAP.findall(html)
    ]


def _alternative(source):
    credit, *texts = _ALTERNATIVE.fullmatch(source).groups("")
    text, feedback = (unescape(t).replace(r"\}", "}").replace(r"\#", "#") for t in texts)
    return Alternative(
        1 if credit == "=" else Fraction(int(credit.strip("%")), 100), text, feedback
    )


class CanvasItem(NamedTuple):
    group: str
    type: str
    name: str
    html: str
    responses: dict[str, list[Alternative]]
    ranges: list[tuple[Decimal, Decimal]]
    solution: str

    def accepts(self, typed):
        return any(low <= Decimal(typed) <= high for low, high in self.ranges)


def read_canvas(path):
    """Each item, found as Canvas finds it: through the manifest."""
    with ZipFile(path) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        file = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
        quiz = ElementTree.fromstring(archive.read(file.get("href")))
    for node in quiz.iter():
        node.tag = node.tag.partition("}")[2]
    groups = quiz.findall("assessment/section/section")
    assert {group.findtext(".//selection_number") for group in groups} == {"1"}
    return [_item(group.get("ident"), item) for group in groups for item in group.iter("item")]


def _item(group, item):
    feedback = {
        node.get("ident"): node.findtext(".//mattext") for node in item.iter("itemfeedback")
    }
    assert {node.get("linkrefid") for node in item.iter("displayfeedback")} == set(feedback)
    scored = item.findall(".//respcondition[setvar]")
    right = {(n.get("respident"), n.text) for rule in scored for n in rule.iter("varequal")}
    responses = {
        response.get("ident"): [
            Alternative(
                (response.get("ident"), option.get("ident")) in right,
                option.findtext(".//mattext"),
                feedback.get(option.get("ident") + "_fb", ""),
            )
            for option in response.iter("response_label")
        ]
        for response in item.iter("response_lid")
    }
    # Every range counts as right, scored or not. Its ends pass through a float.
    ranges = [
        tuple(Decimal(repr(float(rule.findtext(end)))) for end in (".//vargte", ".//varlte"))
        for rule in item.iter("respcondition")
        if rule.find(".//vargte") is not None
    ]
    kind = item.findtext(".//qtimetadatafield[fieldlabel='question_type']/fieldentry")
    html = item.findtext("presentation/material/mattext")
    return CanvasItem(
        group, kind, item.get("title"), html, responses, ranges, feedback["general_fb"]
    )
