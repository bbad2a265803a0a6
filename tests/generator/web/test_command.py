import re
import signal
import socket
import subprocess
import sys
import webbrowser
from types import SimpleNamespace
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from examdrill.cli import web
from examdrill.study.progress.database import default_path
from examdrill.web import server
from examdrill.web.gate import Gate
from tests.support import COMMAND, run


@pytest.fixture
def pretend(monkeypatch):
    """The command prints and returns, with no socket, as if it were on a home network."""
    fake = SimpleNamespace(is_private=False, names=["192.168.1.20"], run=lambda: None)
    fake.gate = Gate(fake.names, 8417)
    monkeypatch.setattr(server, "Server", lambda *_: fake)
    at_once = lambda target, args, **_: SimpleNamespace(start=lambda: target(*args))  # noqa: E731
    monkeypatch.setattr(web, "Thread", at_once)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process Ctrl-C")
def test_the_first_line_is_an_address_on_loopback_and_ctrl_c_stops_it():
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "web", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?secret=\w{32}", address)
            with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(address) as response:
                assert b"Which exam, and when?" in response.read()
            process.send_signal(signal.SIGINT)
            rest, said = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, rest) == (0, "")
    assert "Stopped." in said
    assert "encrypted" not in said


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = run("web", "--port", port, "--no-browser", ok=False).stderr
    assert f"Port {port} is in use" in said
    assert "--port 0" in said


def test_an_empty_host_is_not_every_network():
    assert "--host needs an address" in run("web", "--host", "", "--no-browser", ok=False).stderr


def test_a_damaged_store_stops_it_and_is_left_alone():
    default_path().parent.mkdir()
    default_path().write_bytes(b"not a database" * 100)
    result = run("web", "--port", 0, "--no-browser", ok=False)
    assert (result.stdout, "is damaged" in result.stderr) == ("", True)
    assert default_path().read_bytes() == b"not a database" * 100


def test_on_a_network_it_says_that_nothing_is_encrypted(pretend):
    result = run("web", "--no-browser")
    assert result.stdout.startswith("http://192.168.1.20:8417/?secret=")
    assert "not encrypted" in result.stderr


def test_a_missing_browser_is_told_of_and_no_browser_is_given_the_secret(pretend, monkeypatch):
    asked = []
    monkeypatch.setattr(webbrowser, "open", asked.append)
    result = run("web")
    assert "No browser could be opened" in result.stderr
    assert len(asked) == 1
    assert asked[0] not in result.stdout
