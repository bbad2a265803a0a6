"""Listens on a port, and knows by what names a browser can reach it."""

import errno
import logging
import socket
from ipaddress import ip_address

from waitress.server import create_server

from examdrill.errors import UserError
from examdrill.web.app import create_app
from examdrill.web.desk import Desk
from examdrill.web.gate import MAX_REQUEST_BYTES, Gate

_MAX_HEADER_BYTES = 64_000


class Server:
    """It accepts connections at once, and answers them from `run`.

    `names` are those to offer, the likeliest first.
    """

    def __init__(self, desk: Desk, host: str, port: int) -> None:
        listener = _listen(host, port)
        bound, port = listener.getsockname()[:2]
        self.is_private = ip_address(bound).is_loopback
        self.names = names_of(host, bound)
        self.gate = Gate([*self.names, bound, "localhost"], port)
        # It would warn whenever a request waits for a thread.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = create_server(
            create_app(desk, self.gate),
            sockets=[listener],
            ident="examdrill",
            # Short of this, the gate refuses a request with a page that says why.
            max_request_body_size=4 * MAX_REQUEST_BYTES,
            max_request_header_size=_MAX_HEADER_BYTES,
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        self._waitress.run()


def names_of(host: str, bound: str) -> list[str]:
    """An address that stands for all of a computer's own is of no use to a phone."""
    wildcard = ip_address(bound)
    if not wildcard.is_unspecified:
        return [host]
    import ifaddr

    own = [
        ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
    ]
    usable = [each for each in own if each.version == wildcard.version and not each.is_link_local]
    # Home networks are mostly 192.168, and containers' bridges 172.
    usable.sort(key=lambda each: (each.is_loopback, {"192": 0, "172": 2}.get(str(each)[:3], 1)))
    return list(dict.fromkeys(map(str, usable))) or ["localhost"]


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        # To a socket, an empty host is every network.
        raise UserError("--host needs an address. For a phone, use --host 0.0.0.0.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                fault = f"Port {port} is in use, perhaps by another examdrill web. Stop that, or"
            case errno.EACCES:
                fault = f"This system does not let you use port {port}. Choose another, or"
            case _:
                raise UserError(
                    f"'{host[:100]}' is not an address of this computer. For a phone, use "
                    "--host 0.0.0.0."
                ) from None
        raise UserError(f"{fault} take a free port with: examdrill web --port 0") from None
