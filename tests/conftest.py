import pytest


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test sees the user's own progress or questions, or writes into the checkout."""
    monkeypatch.setenv("EXAMDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("EXAMDRILL_BANK", raising=False)
    monkeypatch.chdir(tmp_path)
