import ast
from pathlib import Path

import examdrill_bank
from examdrill.bank.discovery import Bank

ROOT = Path(examdrill_bank.__file__).parent


def imported_folders(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, *below = (package + alias.name).split(".")
                if top == "examdrill_bank":
                    yield below[0]


def test_a_folder_other_than_the_case_studies_imports_only_itself_and_common():
    crossings = [
        (str(path.relative_to(ROOT)), folder)
        for path in ROOT.glob("*/**/*.py")
        if not path.is_relative_to(ROOT / "cases")
        for folder in imported_folders(path)
        if folder not in ("common", path.relative_to(ROOT).parts[0])
    ]
    assert crossings == []


def test_common_is_a_topic_only_in_a_bank_of_ones_own(tmp_path):
    assert "common" not in Bank().topics
    (tmp_path / "common").mkdir()
    (tmp_path / "common" / "my_question.py").touch()
    assert [entry.id for entry in Bank([tmp_path]).in_topic("common")] == ["my-question"]
