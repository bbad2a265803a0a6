import re

import numpy as np
import pandas as pd
import pytest

from examdrill.errors import GivenError
from examdrill.model.blocks import Table
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

HARMLESS = re.compile("head office|renamed|logo|new server|redesigned|annual report")


def test_rows_and_totals_match_real_joins():
    for problem in drawn("granularity-timeframe", 8):
        given, asked = problem.given, parts(problem)
        counts = np.array(given["counts"])
        each = np.array(given.get("premiums", counts)) / counts
        parents = pd.DataFrame({"id": range(counts.sum()), "premium": np.repeat(each, counts)})
        children = pd.DataFrame(
            {"id": np.repeat(parents.id, np.repeat(range(len(counts)), counts))}
        )
        table = children.merge(parents)
        if given["grain"] == "parent":
            table = parents.merge(children.groupby("id", as_index=False).size(), how="left")
        assert value(asked["rows"]) == len(table)
        if "premium" in asked:
            total = parents.merge(children, how="left").premium.sum()
            assert value(asked["premium"]) == pytest.approx(total)


def test_years_follow_from_the_printed_dates_and_shares():
    for problem in drawn("granularity-timeframe")[40:]:
        given, (first, last) = problem.given, problem.given["years"]
        if "volumes" in given:
            shown = problem.stem[-1]
            final = [
                int(y) for y, s in zip(shown.header, shown.rows[1], strict=True) if s == "100%"
            ]
        else:
            lag, taken = pd.DateOffset(months=given.get("lag", 12)), pd.Timestamp(last + 1, 6, 30)
            final = [y for y in range(first, last + 1) if pd.Timestamp(y, 12, 31) + lag <= taken]
        start = first if HARMLESS.search(given["change"]) else given["changed"]
        assert list(parts(problem)["years"].answer) == [str(y) for y in final if y >= start]


def kind_of(meaning):
    if re.search("typed|photo|image|written|letter|Video|recording", meaning):
        return "unstructured"
    return "categorical" if re.search(r" or |Whether|code|numbered|\d for", meaning) else "numeric"


def test_columns_are_classified_as_their_meanings_say():
    for problem in drawn("granularity-timeframe")[:80]:
        [rows] = [b.rows for b in problem.stem if isinstance(b, Table) and b.header[0] == "Column"]
        part = parts(problem)["columns"]
        wanted = [name.strip("`") for name, text in rows if f"are {kind_of(text)}?" in part.prompt]
        assert list(part.answer) == wanted


MOTOR = {"schema": "motor", "grain": "parent", "counts": [900, 80, 20]}


def test_a_small_book_of_policies():
    extracts = {"policy": 9000, "payment on a claim": 500, "claim": 700}
    change = {"years": [2019, 2023], "changed": 2020, "change": "the head office moved across town"}
    problem = posed("granularity-timeframe", **MOTOR, **change, extracts=extracts)
    assert (keys(problem)["rows"], keys(problem)["granularity"]) == ("1000", "Q > R > P")
    for typed in ("2019-2022", "2019 to 2022", "all but 2023", "2019, 2020, 2021 and 2022"):
        assert mark(problem, parts(problem)["years"], typed, {}).verdict == "right", typed
    assert mark(problem, parts(problem)["rows"], "120", {}).misconception == "wrong-row-level"


def test_years_need_a_change_that_the_schema_knows():
    with pytest.raises(GivenError, match=r"'change'.*head office"):
        posed("granularity-timeframe", **MOTOR, years=[2019, 2023], changed=2020)
