import gc
import os
import signal

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import program


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Those processes should not each compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # As in the command itself: the many cached problems make each collection slow.
    gc.set_threshold(1_000_000)


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test sees the user's own progress or questions, or writes into the checkout."""
    monkeypatch.setenv("EXAMDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("EXAMDRILL_BANK", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    # A busy machine must not fail a test.
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
