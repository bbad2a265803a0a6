"""Surveys an OpenDocument spreadsheet."""

from zipfile import ZipFile

from examdrill.tables.spreadsheets.survey import Survey, walk_xml

_CELLS = ("table-cell", "covered-table-cell")
_VALUES = {f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")}
_FILLED = {*_VALUES, "office:value-type", "table:formula"}


def survey_ods(archive: ZipFile, survey: Survey) -> None:
    walker = _Walker(survey)
    for part in ("styles.xml", "content.xml"):
        if part in archive.namelist():
            walk_xml(archive, part, walker.start, walker.text, walker.end)


class _Walker:
    """A row or a cell may stand for many, so `rows` and `columns` are ranges."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._percent_styles: set[str] = set()
        self._column_styles: list[str] = []
        self._rows = self._columns = range(0)
        self._cell: dict[str, str] = {}
        self._characters = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._columns = _following(self._columns, attributes, "columns")
            self._cell = attributes
            self._characters = sum(map(len, map(attributes.__getitem__, _VALUES & {*attributes})))
        elif tag == "s":
            self._characters += abs(int(attributes.get("text:c", 1)))
        elif tag == "table-row":
            self._rows, self._columns = _following(self._rows, attributes, "rows"), range(0)
        elif tag == "table":
            self._survey.start_sheet(attributes.get("table:name", ""))
            self._rows, self._column_styles = range(0), []
        elif tag == "table-column":
            times = min(len(_following(range(0), attributes, "columns")), 1 << 14)
            if len(self._column_styles) < 1 << 14:
                self._column_styles += [attributes.get("table:default-cell-style-name", "")] * times
        elif tag == "percentage-style" or (
            tag == "style" and attributes.get("style:data-style-name") in self._percent_styles
        ):
            self._percent_styles.add(attributes["style:name"])

    def text(self, run: str) -> None:
        self._characters += len(run)

    def end(self, tag: str) -> None:
        if tag in _CELLS and self._cell.keys() & _FILLED:
            self._survey.block(self._rows, self._columns, self._characters, self._power())

    def _power(self) -> int | None:
        style = self._cell.get("table:style-name") or "".join(
            self._column_styles[self._columns.start : self._columns.start + 1]
        )
        is_percentage = self._cell.get("office:value-type") == "percentage"
        return 2 if is_percentage or style in self._percent_styles else None


def _following(last: range, attributes: dict[str, str], kind: str) -> range:
    times = max(int(attributes.get(f"table:number-{kind}-repeated", 1)), 1)
    return range(last.stop, last.stop + times)
