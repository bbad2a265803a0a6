from pathlib import Path

import pytest

from examdrill.classroom.roster import read_roster
from examdrill.errors import UserError
from tests.support import run


def names(data, encoding=None, warn=pytest.fail):
    Path("roster.csv").write_bytes(data)
    members = read_roster(Path("roster.csv"), (), None, warn, encoding=encoding)
    return [member.student.name for member in members]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Jiří Dvořák", "cp1250"),
        ("François Muñoz", "mac-roman"),
        ("Анна Ли", "cp1251"),
        ("山田 花子", "shift-jis"),
        ("Zoë Ng", "utf-16-be"),
    ],
)
def test_a_named_code_page(name, encoding):
    assert names(f"Name;ID\r\n{name};1\r\n".encode(encoding), encoding) == [name]


def test_the_assumed_code_page_is_told_with_a_name_as_read():
    notes = []
    names("Name;ID\nAnn Lee;1\nJiří Dvořák;2\n".encode("cp1250"), warn=notes.append)
    [note] = notes
    assert all(text in note for text in ("cp1252", "'Jiøí Dvoøák'", "--encoding"))


@pytest.mark.parametrize("unicode", ["utf-8-sig", "utf-16"])
def test_a_file_that_says_it_is_unicode_is_believed(unicode):
    assert names("Name\nZoë Ng\n".encode(unicode), "cp1250") == ["Zoë Ng"]


@pytest.mark.parametrize("encoding", [None, "utf-8", "ascii"])
def test_bytes_that_the_code_page_lacks(encoding):
    with pytest.raises(UserError, match="--encoding"):
        names("Name\nFrançois\n".encode("mac-roman"), encoding)


@pytest.mark.parametrize("codec", ["klingon", "base64", "rot13", "unicode_escape", "undefined", ""])
def test_only_a_text_encoding_is_taken(codec):
    Path("a.csv").touch()
    assert "not a text encoding" in run("mark", ".", "a.csv", "--encoding", codec, ok=False).stderr
