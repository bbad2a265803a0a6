import json
from decimal import Decimal
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from examdrill.errors import UserError
from examdrill.tables.reading import MAX_ROWS, read_rows
from tests.generator.tables.workbooks import Percent, ods, ods_of, ods_row, placed, xls, xlsx
from tests.support import make, posed_file, run

every_kind = pytest.mark.parametrize("write", [xlsx, ods, xls])
TABLE = placed([["a", "b"], [1, 0.5]])
TEXT = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'


def read(path, max_bytes=50_000_000, **options):
    return [(row.number, row.filled) for row in read_rows(path, max_bytes, **options)]


def rewritten(path, part, old, new):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data.replace(old, new) if name == part else data)
    return path


@every_kind
@pytest.mark.parametrize(("top", "left"), [(0, 0), (3, 2)])
def test_percentages_are_found_wherever_the_table_is(write, top, left):
    path = write(placed([["a", "b", "c"], [0.64, Percent(0.64), Percent(-0.095)]], top, left))
    assert read(path, percent_signs=True)[1] == (top + 2, ["0.64", "64%", "-9.5%"])
    assert read(path)[1] == (top + 2, ["0.64", "0.64", "-0.095"])


@pytest.mark.parametrize(
    ("code", "text"),
    [("0%", "50%"), ("0.00%", "50%"), ('0.0"%"', "0.5%"), (r"0\%", "0.5%"), ("0.0_%", "0.5")],
)
def test_a_percent_sign_that_does_not_scale(code, text):
    assert read(xlsx({(0, 0): Percent(0.5, code)}), percent_signs=True) == [(1, [text])]


def verdicts(write, sheet, label, cells):
    path = write(placed([["sheet", label], *([sheet["id"], cell] for cell in cells)]))
    rows = json.loads(run("mark", "set", path, "--json").stdout)["rows"]
    return [row["parts"][label]["verdict"] for row in rows]


@every_kind
def test_a_share_is_a_percentage_only_if_its_cell_shows_one(write):
    [sheet] = make("set", "log-link-effect", "-n", 1, "--level", "easy", "-f", "html")["sheets"]
    part = next(part for part in sheet["problems"][0]["parts"] if part["percent"])
    key, share = float(part["key"]), float(Decimal(part["key"]) / 100)
    noisy = share * (1 + 2**-51)
    right = [key, Percent(share), Percent(noisy)]
    wrong = [share, noisy, share + 1 / 70_000, Percent(key)]
    assert verdicts(write, sheet, part["label"], right + wrong) == ["right"] * 3 + ["wrong"] * 4


@every_kind
def test_a_percentage_is_right_for_a_share(write):
    given = posed_file(scores={"A": "0.9", "B": "0.6"}, factor="0.5", cutoff="0.86")
    [sheet] = make("set", "rescale-cutoff", "--given", given, "-f", "html")["sheets"]
    cells = [Percent(0.43), Percent(0.03 + 0.4), Percent(0.0043)]
    assert verdicts(write, sheet, "1c", cells) == ["right", "right", "wrong"]


@every_kind
def test_a_far_cell_is_refused_and_a_near_one_is_read(write):
    with pytest.raises(UserError, match="row 60,001 and column IQ"):
        read(write(TABLE | {(60_000, 250): "x"}))
    assert read(write(TABLE | {(900, 250): "x"}))[-1] == (901, ["x"])


def test_cells_that_are_only_formatted_do_not_count():
    table = [(1, ["a", "b"]), (2, ["1", "0.5"])]
    assert read(xlsx(TABLE | {(1_000_000, 16_000): Percent(None)})) == table
    blanks = ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 1_048_570)
    assert read(ods_of(ods_row(TEXT.format("", "a")) + blanks)) == [(1, ["a"])]


@pytest.mark.parametrize(
    "rows",
    [
        ods_row(TEXT.format('table:number-columns-repeated="16384"', "x"), 1_000_000),
        ods_row(TEXT.format("", "x" * 30_000), 100_000),
        ods_row(TEXT.format("", '<text:s text:c="2000000000"/>')),
    ],
    ids=["cells", "text", "spaces"],
)
def test_repeats_count_towards_the_limit(rows):
    with pytest.raises(UserError, match="over the limit"):
        read(ods_of(rows))


def xlsx_sharing(cells):
    [text] = set(cells.values())
    path = rewritten(xlsx(dict.fromkeys(cells, 0)), "xl/worksheets/sheet1.xml", b't="n"', b't="s"')
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{text}</t></si></sst>"
    with ZipFile(path, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("write", [xlsx_sharing, xls])
def test_a_shared_text_counts_each_time_it_is_used(write):
    with pytest.raises(UserError, match="1 MB of text"):
        read(write({(row, 0): "x" * 3000 for row in range(400)}), 1_000_000)


@pytest.mark.parametrize(("write", "part"), [(xlsx, "xl/styles.xml"), (ods, "content.xml")])
def test_a_file_that_unpacks_to_far_more_than_its_size(write, part):
    with pytest.raises(UserError, match="unpacks to"):
        read(rewritten(write(TABLE), part, b"<", b" " * 1_000_000 + b"<"))


def test_entities_are_not_expanded():
    declared = b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'
    with pytest.raises(UserError, match="document type"):
        read(rewritten(xlsx(TABLE), "xl/worksheets/sheet1.xml", b"<worksheet", declared))


@every_kind
def test_a_file_is_known_by_its_contents(write):
    assert read(write(TABLE).rename("a.csv"))[0] == (1, ["a", "b"])


@every_kind
def test_a_file_that_is_cut_short(write):
    path = write(TABLE)
    data, rng = path.read_bytes(), Random(1)
    for _ in range(20):
        path.write_bytes(data[: rng.randrange(4, len(data) // 2)])
        with pytest.raises(UserError, match="cannot be read as a spreadsheet"):
            read(path)


@pytest.mark.parametrize(
    ("text", "max_bytes", "message"),
    [
        ("a\n" * 500_001, 1_000_000, "limit of 1 MB"),
        ("a\n" * (MAX_ROWS + 1), 1_000_000, "100,000 rows"),
        ("a," * 10_000 + "\na" * 1000, 1_000_000, "5,000,000 cells"),
        ("<html><table><tr><td>Name</td></tr></table></html>", 1000, "HTML"),
    ],
    ids=["bytes", "rows", "cells", "html"],
)
def test_text_that_is_refused(text, max_bytes, message):
    Path("a.xls").write_text(text)
    with pytest.raises(UserError, match=message):
        read(Path("a.xls"), max_bytes)
