"""Finds the students that a typed name, id or email address fits."""

import re
import unicodedata
from collections import defaultdict
from itertools import islice

from examdrill.classroom.headings import is_spoilt
from examdrill.model.sheets import PracticeSet
from examdrill.tables.reading import folded

_ACCENT = re.compile("[\u0300-\u036f'’ʼ`]")
# Letters whose accent Unicode does not take apart.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_BRACKETED = re.compile(r"([^(<]+)[(<]([^()<>]+)[)>]")
_NOT_IDS = ("section", "rootaccount")
_MOST_WORDS = 8
_LONGEST = 500
# Enough to tell one student from several, and to name some of them.
_ENOUGH = 4


class Directory:
    """Students are known by the ids of their own sheets. `names` has what each is called."""

    def __init__(self, practice: PracticeSet) -> None:
        self.names = practice.student_names()
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        self.has_ids = self.has_emails = False
        for sheet in practice.sheets:
            if not sheet.student:
                continue
            name = sheet.student.name
            words = words_of(name)
            for key in _keys(words) | _keys(words_of(name.casefold().translate(_SPELT_OUT))):
                self._by_name[key].add(sheet.id)
            for word in words:
                self._by_word[word].add(sheet.id)
            ids = [
                cell
                for heading, cell in sheet.roster.items()
                if folded(heading) not in _NOT_IDS and not set(words_of(cell)) <= set(words)
            ]
            ids = [text for text in (*ids, sheet.student.id) if text and not is_spoilt(text)]
            self.has_ids |= any("@" not in text for text in ids)
            self.has_emails |= any("@" in text for text in ids)
            for text in (*ids, sheet.id):
                self._by_id[_id_key(text)].add(sheet.id)
            for text in (name, sheet.student.id or name):
                self._by_spelling[_spelling(text)].add(sheet.id)
            self._by_spelling[_spelling(self.names[sheet.id])].add(sheet.id)

    def with_id(self, typed: str) -> set[str]:
        return self._by_id.get(_id_key(typed), set())

    def fitting(self, typed: str, sheet_id: str) -> set[str]:
        """Those whom the text may mean, when it is written on this sheet."""
        if typed == self.names.get(sheet_id):
            return {sheet_id}
        if len(typed) > _LONGEST:
            return set()
        found = self._by_text(typed, sheet_id)
        if len(found) > 1 and self._by_spelling.get(_spelling(typed)) == {sheet_id}:
            return {sheet_id}
        return found

    def _by_text(self, typed: str, sheet_id: str) -> set[str]:
        if found := _either(self.with_id(typed), self._named(typed, sheet_id)):
            return found
        if both := _BRACKETED.fullmatch(typed):
            name, student_id = both.groups()
        else:
            words = [word.strip(",;") for word in typed.split()]
            name = " ".join(word for word in words if not re.search(r"[\d@]", word))
            student_id = " ".join(word for word in words if re.search(r"[\d@]", word))
        return {
            student
            for student in islice(self.with_id(student_id), _ENOUGH)
            if student in self._named(name, student)
        }

    def _named(self, typed: str, sheet_id: str) -> set[str]:
        words = words_of(typed)
        found = _either(*(self._by_name.get(key, set()) for key in _keys(words, turns=1)))
        # Part of a name is believed only on the sheet of someone who has it.
        holders = sorted((self._by_word.get(word, set()) for word in words), key=len)
        if words and sheet_id not in found and all(sheet_id in have for have in holders):
            others = (student for student in holders[0] if all(student in h for h in holders))
            return {sheet_id, *islice(found, _ENOUGH), *islice(others, _ENOUGH)}
        return found


def words_of(name: str) -> list[str]:
    """A name's words, without case or accents. Other scripts' vowel signs are not accents."""
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", name.casefold())).translate(_PLAIN)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def _keys(words: list[str], turns: int = _MOST_WORDS) -> set[str]:
    """For the words in any order, and for them run together with any of them first."""
    turned = ("".join(words[at:] + words[:at]) for at in range(min(len(words), turns)))
    return {" ".join(sorted(words)), *turned} - {""}


def _either(*found: set[str]) -> set[str]:
    """Their union, which is not copied if only one has anybody."""
    filled = [students for students in found if students]
    return filled[0] if len(filled) == 1 else set().union(*filled)


def _spelling(name: str) -> str:
    last, _, first = name.casefold().partition(",")
    return " ".join(f"{first} {last}".split())


def _id_key(text: str) -> str:
    """An id as it is after a spreadsheet has made a number of it."""
    text = text.strip().casefold().lstrip("'#")
    number = re.fullmatch(r"(\d+)(?:\.0)?", text)
    return number[1].lstrip("0") or "0" if number else text
