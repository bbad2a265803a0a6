"""Who may come in: a browser that has the secret, and that calls the server by its own name."""

import secrets
from collections.abc import Iterable
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug import Response

from examdrill.web.layouts import page

MAX_REQUEST_BYTES = 1_000_000

_FIELD = "secret"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # The back button must show a problem as it now stands.
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, a form's Origin would be "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """The secret is new at every start and is never stored, so one that leaks soon dies.

    A browser's tabs share their cookies, so opening the new address lets the old tabs back in.
    """

    def __init__(self, names: Iterable[str], port: int) -> None:
        self._hosts = {_host(name, port) for name in names}
        self._port = port
        # A browser sends a host's cookies to all its ports.
        self._cookie = f"examdrill-{port}"
        self._secret = secrets.token_hex(16)
        self._ticket: str | None = None

    def address(self, name: str) -> str:
        return self._address(name, self._secret)

    def single_use_address(self, name: str) -> str:
        """For a browser's command line, which the computer's other users can read."""
        self._ticket = secrets.token_hex(16)
        return self._address(name, self._ticket)

    def check(self) -> Response | None:
        """A refusal, the redirect that trades the secret for a cookie, or None to go on."""
        origin = request.headers.get("Origin")
        if request.host.lower() not in self._hosts or origin not in (None, request.host_url[:-1]):
            return _refusal(foreign=True)
        has_cookie = _same(request.cookies.get(self._cookie, ""), self._secret)
        if request.method == "GET" and request.path == "/" and _FIELD in request.args:
            offered = request.args[_FIELD]
            if self._spend(offered) or has_cookie or _same(offered, self._secret):
                return self._welcome()
        if not has_cookie:
            return _refusal(foreign=False)
        if (request.content_length or 0) > MAX_REQUEST_BYTES:
            abort(413)
        return None

    def _address(self, name: str, secret: str) -> str:
        return f"http://{_host(name, self._port)}/?{urlencode({_FIELD: secret})}"

    def _spend(self, offered: str) -> bool:
        if self._ticket and _same(offered, self._ticket):
            self._ticket = None
            return True
        return False

    def _welcome(self) -> Response:
        response = redirect("/", 303)
        # Strict would be withheld from this redirect when a phone's other app opens the address.
        response.set_cookie(self._cookie, self._secret, httponly=True, samesite="Lax")
        return response


def protected(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refusal(*, foreign: bool) -> Response:
    """Its style is in the page, since the stylesheet is refused too."""
    nonce = secrets.token_hex(16)
    policy = _HEADERS["Content-Security-Policy"].replace(
        "style-src 'self'", f"style-src 'nonce-{nonce}'"
    )
    text = page("refused", foreign=foreign, nonce=nonce)
    return Response(text, 403, {"Content-Security-Policy": policy}, mimetype="text/html")


def _host(name: str, port: int) -> str:
    """As a browser writes it."""
    name = f"[{name}]" if ":" in name else name
    return name.lower() if port == 80 else f"{name.lower()}:{port}"


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(), secret.encode())
