from pathlib import Path

import pytest

from tests.support import AWKWARD, run


@pytest.mark.parametrize(
    ("fields", "arguments"),
    [
        (
            {"what": ["glm", "trees"], "length": 3, "level": "hard", "title": AWKWARD},
            ["glm", "trees", "-n", 3, "--level", "hard", "--title", AWKWARD],
        ),
        (
            {"exam": "srm", "length": 15, "unit": "minutes", "choices": 1, "space": "compact"},
            ["--for", "srm", "--minutes", 15, "--choices", "--space", "compact"],
        ),
        ({"exam": "mock:pa", "paper": "a4"}, ["--mock", "pa", "--paper", "a4"]),
    ],
    ids=["topics", "minutes", "mock"],
)
def test_the_files_are_those_that_make_writes(client, fields, arguments):
    run("make", *arguments, "--seed", "s", "-f", "docx", "-o", "set")
    query = fields | {"seed": "s"}
    offered = client.get("/worksheets/made", query_string=query).text
    for path in set(Path("set").iterdir()) - {Path("set/set.json")}:
        assert f"/worksheets/made/{path.name}?" in offered
        assert (
            client.get(f"/worksheets/made/{path.name}", query_string=query).data
            == path.read_bytes()
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"length": "101"}, "at most 100."),
        ({"length": "2.5"}, "a whole number"),
        ({"length": ""}, "above 0"),
        ({"length": "1", "unit": "minutes"}, "Allow more time"),
        ({"exam": "pa", "what": "series"}, "is on the syllabus of Exam PA"),
        ({"paper": "a3"}, "one of: letter, a4"),
        ({"title": "x" * 301}, "at most 300 characters"),
    ],
)
def test_a_faulty_order_comes_back_as_it_was_with_the_reason(client, change, message):
    fields = {"what": "glm", "length": "3"} | change
    response = client.post("/worksheets", data=fields)
    assert response.status_code == 400
    assert message in response.text
    assert "--for" not in response.text
    assert f'value="{fields["what"]}" checked' in response.text


def test_only_a_sheets_own_files_can_be_fetched(client):
    for name in ("key.pdf", "worksheet.html", "set.json"):
        assert client.get(f"/worksheets/made/{name}?length=1&seed=1").status_code == 404
