import sys
from threading import Thread

import click

from examdrill.cli import options
from examdrill.cli.output import say, tell, warn

# The same at every start, so that a tab left open finds the server again.
USUAL_PORT = 8417


@click.command("web")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=USUAL_PORT,
    metavar="P",
    help=f"The port; 0 takes a free one.  [default: {USUAL_PORT}]",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="H",
    help="Where to listen; 0.0.0.0 lets in a phone on your network.  [default: this computer only]",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and open nothing.")
@options.bank_option
@options.templates_option
def command(port: int, host: str, no_browser: bool) -> None:
    """Study in a browser.

    It starts a small server on this computer, with the same history and plan as `quiz`. The
    address that it prints holds a secret, without which nobody gets in. Ctrl-C stops it.

    \b
    Examples:
      examdrill web
      examdrill web --port 0 --no-browser
      examdrill web --host 0.0.0.0
    """
    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.store import Store
    from examdrill.web.desk import Desk
    from examdrill.web.server import Server

    bank = options.open_bank()
    with Store(default_path()) as store:
        server = Server(Desk(bank, store, templates=options.templates_folder()), host, port)
        first, *others = server.names
        say(server.gate.address(first))
        sys.stdout.flush()
        for name in others:
            tell(f"Or: {server.gate.address(name)}")
        if not server.is_private:
            warn(
                "Anyone on your network who has this address can read and change your progress. "
                "The connection is not encrypted, so use it only on a network that you trust."
            )
        tell("examdrill is running at that address. Ctrl-C stops it.")
        if not no_browser:
            # Some browsers do not return until they are closed.
            address = server.gate.single_use_address(first)
            Thread(target=_open_browser, args=[address], daemon=True).start()
        server.run()
    tell("\nStopped. Your answers are saved.")


def _open_browser(address: str) -> None:
    import webbrowser

    if not webbrowser.open(address):
        warn("No browser could be opened. Copy the address above into one.")
