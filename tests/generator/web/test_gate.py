import re
from types import SimpleNamespace

import ifaddr
import pytest

from examdrill.study.progress.store import Store
from examdrill.web.app import create_app
from examdrill.web.desk import Desk
from examdrill.web.gate import MAX_REQUEST_BYTES, Gate
from examdrill.web.server import names_of
from tests.support import BANK

ROOT = "http://127.0.0.1:8417"


@pytest.fixture
def gate():
    return Gate(["127.0.0.1"], 8417)


@pytest.fixture
def app(gate):
    with Store(None) as store:
        yield create_app(Desk(BANK, store), gate)


@pytest.fixture
def owner(app, gate):
    client = app.test_client()
    client.get(gate.address("127.0.0.1"))
    return client


def test_the_secret_becomes_a_cookie_for_this_port(app, gate):
    response = app.test_client().get(gate.address("127.0.0.1"))
    assert (response.status_code, response.location) == (303, "/")
    pattern = r"examdrill-8417=[0-9a-f]{32}; HttpOnly; Path=/; SameSite=Lax"
    assert re.fullmatch(pattern, response.headers["Set-Cookie"])


def test_every_route_refuses_a_request_without_the_cookie(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods:
            path = re.sub("<.*?>", "style.css", rule.rule)
            assert app.test_client().open(ROOT + path, method=method).status_code == 403


@pytest.mark.parametrize("secret", ["", "0" * 32, "é"])
def test_a_wrong_secret_is_refused_and_gets_no_cookie(app, secret):
    client = app.test_client()
    client.set_cookie("examdrill-8417", secret, domain="127.0.0.1")
    response = client.get(f"{ROOT}/?secret={secret}")
    assert response.status_code == 403
    assert "Set-Cookie" not in response.headers


def test_the_secret_of_an_earlier_start_is_refused(app):
    earlier = Gate(["127.0.0.1"], 8417).address("127.0.0.1")
    assert app.test_client().get(earlier).status_code == 403


def test_the_browsers_address_works_once(app, gate):
    address, client = gate.single_use_address("127.0.0.1"), app.test_client()
    assert address != gate.address("127.0.0.1")
    assert [client.get(address).status_code for _ in range(2)] == [303, 303]
    assert client.get(f"{ROOT}/").status_code == 200
    assert app.test_client().get(address).status_code == 403


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "other.example:8417"},
        {"Host": "127.0.0.1.other.example:8417"},
        {"Host": "127.0.0.1:8418"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:8418"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_sites_request_is_refused_even_with_the_secret(app, gate, header):
    client, address = app.test_client(use_cookies=False), gate.address("127.0.0.1")
    cookie = {"Cookie": client.get(address).headers["Set-Cookie"].partition(";")[0]}
    assert client.get(address, headers=header).status_code == 403
    assert client.post(f"{ROOT}/plan/skip", headers=cookie | header).status_code == 403
    assert client.post(f"{ROOT}/plan/skip", headers=cookie | {"Origin": ROOT}).status_code == 303


def test_a_request_past_the_limit_is_refused_with_the_reason(owner):
    response = owner.post(f"{ROOT}/plan", data={"exam": "x" * MAX_REQUEST_BYTES})
    assert response.status_code == 413
    assert "at most 1,000,000 bytes" in response.text


@pytest.mark.parametrize("path", ["/", "/nowhere", "/static/shell.js"])
def test_every_response_has_the_policy(owner, path):
    with owner.get(ROOT + path) as response:
        policy = response.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    assert set(re.findall(r" (\S+?)(?=;|$)", policy)) == {"'self'", "'none'"}


def test_a_fault_of_ours_shows_no_traceback(owner, monkeypatch):
    monkeypatch.setattr(Desk, "plan", lambda *_: 1 / 0)
    response = owner.get(f"{ROOT}/")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "ZeroDivisionError" not in response.text


def test_a_phone_is_offered_the_home_networks_address_first(monkeypatch):
    ips = ["127.0.0.1", "172.17.0.1", "169.254.3.4", ("fe80::1", 0, 2), "192.168.1.20", "10.0.0.5"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in ips])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert names_of("0.0.0.0", "0.0.0.0") == ["192.168.1.20", "10.0.0.5", "172.17.0.1", "127.0.0.1"]
    assert names_of("laptop.local", "192.168.1.20") == ["laptop.local"]
    assert Gate(["::1"], 80).address("::1").startswith("http://[::1]/?")
