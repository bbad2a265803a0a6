"""Finds questions by their file names, and imports only those that are used."""

import decimal
import importlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import examdrill_bank
from examdrill.author.mocks import MockStep
from examdrill.author.question import Question
from examdrill.errors import GivenError, QuestionError, UserError, suggestion
from examdrill.model.parts.base import Misconception
from examdrill.model.problem import Article

if TYPE_CHECKING:
    from examdrill.bank.exams import Exam

ID_PATTERN = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
BUILT_IN = Path(examdrill_bank.__file__).parent
OWN_TOPIC = "mine"
OWN_CODE_SECONDS = 10
# The built-in folders of what topics share, and of case studies. In a user's bank each name is
# a topic like any other.
NOT_TOPICS = ("common", "cases")
EXAMS_FOLDER = "exams"

_ADVICE: dict[type[BaseException], str] = {
    decimal.Inexact: "this Decimal arithmetic would round; use ratio(x, y) or fraction(x)",
    decimal.FloatOperation: 'a float is not exact; write a decimal in quotes, as Decimal("0.1")',
}


class Entry:
    """One question's file."""

    def __init__(self, path: Path, package: str, topic: str, *, own: bool) -> None:
        self.id = _id(path.stem)
        self.path = path
        self.topic = topic
        self.own = own
        self._module = f"{package}.{path.stem}"

    @cached_property
    def question(self) -> type[Question]:
        with self.blamed():
            found = [
                value
                for value in vars(importlib.import_module(self._module)).values()
                if isinstance(value, type)
                and issubclass(value, Question)
                and value.__module__ == self._module
            ]
            if len(found) != 1 or not isinstance(getattr(found[0], "title", None), str):
                raise TypeError("the file must define exactly one Question, with a title")
            catches = found[0].catches
            if not isinstance(catches, tuple | list) or not all(
                isinstance(m, Misconception) for m in catches
            ):
                raise TypeError("`catches` must be a tuple of Misconceptions, such as (SLIP,)")
            serves = found[0].serves
            if not isinstance(serves, tuple | list) or not all(isinstance(o, str) for o in serves):
                raise TypeError("`serves` must be a tuple of outcomes' ids, even if it has one")
            steps = found[0].mock_steps
            if not isinstance(steps, tuple) or not all(isinstance(s, MockStep) for s in steps):
                raise TypeError('`mock_steps` must be a tuple, such as (mock_step("total"),)')
            return found[0]

    @contextmanager
    def blamed(self, *, user_values: bool = False) -> Iterator[None]:
        """Turn a fault in the question's code into an error that names its file and line."""
        try:
            with self._time_limit():
                yield
        except QuestionError:
            raise
        except (Exception, SystemExit) as error:
            if user_values and isinstance(error, GivenError):
                raise
            raise QuestionError(
                f"The question '{self.id}' fails: {located(error, self.path)}"
            ) from error

    def _time_limit(self) -> AbstractContextManager[None]:
        if not self.own:
            return nullcontext()
        from examdrill.system.deadline import deadline

        return deadline(OWN_CODE_SECONDS)


class Topic:
    """A folder of questions. Its `__init__.py` may set TITLE, POSITION and the questions' ORDER.

    It may also set WORDS, the other names by which a learner would look for the topic.
    """

    def __init__(self, name: str, folder: Path, package: str) -> None:
        self.name = name
        self.folder = folder
        self.package = package
        settings = vars(importlib.import_module(package))
        self.title: str = settings.get("TITLE", name.replace("-", " ").capitalize())
        self.position: int = settings.get("POSITION", 1000)
        self.order: list[str] = list(settings.get("ORDER", ()))
        self.words: list[str] = list(map(str, settings.get("WORDS", ())))

    def refresher(self) -> Article:
        """The BLOCKS of the topic's `_refresher.py`."""
        path = self.folder / "_refresher.py"
        if not path.exists():
            raise UserError(f"The topic '{self.name}' has no refresher: {path} does not exist.")
        try:
            return Article(self.title, importlib.import_module(f"{self.package}._refresher").BLOCKS)
        except Exception as error:
            raise QuestionError(f"The refresher fails: {located(error, path)}") from error


class Bank:
    """The built-in questions, and those in the user's own folders, in teaching order."""

    def __init__(self, own: Iterable[Path] = (), warn: Callable[[str], None] = print) -> None:
        self.warn = warn
        self.skipped = 0
        self.topics: dict[str, Topic] = {}
        self.entries: dict[str, Entry] = {}
        self._roots = [BUILT_IN, *dict.fromkeys(own)]
        self._homes: dict[str, Path] = {}
        self._add_topics(self._roots[0], examdrill_bank.__name__, own=False)
        for folder in self._roots[1:]:
            if not folder.is_dir():
                raise UserError(f"The bank {folder} (--bank or EXAMDRILL_BANK) does not exist.")
            package = _own_package(folder)
            self._add_topic(OWN_TOPIC, folder, package, own=True)
            self._add_topics(folder, package, own=True)
        self.topics = dict(sorted(self.topics.items(), key=lambda item: item[1].position))
        self.entries = {entry.id: entry for entry in sorted(self.entries.values(), key=self._place)}

    def entry(self, question: str) -> Entry:
        if found := self.entries.get(_id(question)):
            return found
        near = suggestion(question, [*self.entries, *self.topics])
        raise UserError(
            f"There is no question or topic '{question}'.{near}",
            to_type="" if near else "See: examdrill list",
        )

    @cached_property
    def exams(self) -> "dict[str, Exam]":
        from examdrill.bank.exams import read_exam

        exams: dict[str, Exam] = {}
        for root in self._roots:
            for path in sorted((root / EXAMS_FOLDER).glob("[!._]*.toml")):
                try:
                    exam = read_exam(path)
                except UserError as error:
                    self._skip(f"{path}: {error}")
                    continue
                if exams.setdefault(exam.id, exam) is not exam:
                    self._skip(f"{path}: the id '{exam.id}' is taken. Give the exam another.")
                self._homes.setdefault(exam.id, root)
        return exams

    def exam(self, name: str) -> "Exam":
        if found := self.exams.get(_id(name)):
            return found
        advice = suggestion(name, self.exams) or f" The exams are: {', '.join(self.exams)}."
        raise UserError(f"There is no exam '{name[:100]}'.{advice}")

    def home_of(self, exam: "Exam") -> tuple[Path, str]:
        """The folder and the package of the bank that has the exam's file."""
        root = self._homes[exam.id]
        return root, examdrill_bank.__name__ if root is self._roots[0] else _own_package(root)

    def knows(self, name: str) -> bool:
        return _id(name) in self.entries or _id(name) in self.topics

    def topic(self, name: str) -> Topic | None:
        return self.topics.get(_id(name))

    def in_topic(self, topic: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.topic == topic]

    def _add_topics(self, root: Path, package: str, *, own: bool) -> None:
        for folder in sorted(root.iterdir()):
            is_topic = own or folder.name not in NOT_TOPICS
            if folder.is_dir() and folder.name[0] not in "._" and is_topic:
                self._add_topic(_id(folder.name), folder, f"{package}.{folder.name}", own=own)

    def _add_topic(self, name: str, folder: Path, package: str, *, own: bool) -> None:
        paths = [path for path in sorted(folder.glob("*.py")) if path.name[0] not in "._"]
        if not paths:
            return
        if not ID_PATTERN.fullmatch(name) or name in self.entries:
            self._skip(f"{folder}: '{name}' cannot be a topic's name. Rename the folder.")
            return
        try:
            self.topics.setdefault(name, Topic(name, folder, package))
        except Exception as error:
            self._skip(f"a topic: {located(error, folder / '__init__.py')}")
            return
        for path in paths:
            entry = Entry(path, package, name, own=own)
            if entry.id in self.entries or entry.id in self.topics:
                self._skip(f"{path}: the name '{entry.id}' is taken. Rename the file.")
            elif not ID_PATTERN.fullmatch(entry.id):
                self._skip(f"{path}: name a question's file with letters, digits and _.")
            else:
                self.entries[entry.id] = entry

    def _skip(self, reason: str) -> None:
        self.skipped += 1
        self.warn(f"Skipped {reason}")

    def _place(self, entry: Entry) -> tuple[int, str, int]:
        topic = self.topics[entry.topic]
        order = topic.order
        return (
            topic.position,
            topic.name,
            order.index(entry.id) if entry.id in order else len(order),
        )


def located(error: BaseException, path: Path) -> str:
    """An error's message after the last line that ran in `path`'s folder."""
    import traceback

    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f"{frame.filename}, line {frame.lineno}"
        for frame in frames
        if Path(frame.filename).parent == path.resolve().parent
    ]
    where = places[-1] if places else path
    if advice := _ADVICE.get(type(error)):
        return f"{where}: {advice}"
    kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
    return f"{where}: {kind}{error}"


def _id(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _own_package(folder: Path) -> str:
    """Make the folder importable under a private name, so that it can shadow no real module."""
    location = str(folder.resolve())
    package = ModuleType(f"_examdrill_own_{abs(hash(location))}")
    package.__path__ = [location]
    sys.modules.setdefault(package.__name__, package)
    return package.__name__
