"""A real server on loopback, in this process."""

from contextlib import ExitStack
from threading import Thread
from urllib.parse import urlsplit

from waitress import wasyncore

from examdrill.study.progress.database import default_path
from examdrill.study.progress.store import Store
from examdrill.web.desk import Desk
from examdrill.web.server import Server
from tests.support import BANK


class Site:
    """`address` has the secret, and `root` has neither that nor a last slash."""

    def __init__(self, bank=BANK):
        self.bank, self.port = bank, 0
        self.start()

    def start(self):
        """After a `stop`, this is a restart: the same port and store, and a new secret."""
        self._running = ExitStack()
        self.store = self._running.enter_context(Store(default_path()))
        self.desk = Desk(self.bank, self.store)
        self.server = Server(self.desk, "127.0.0.1", self.port)
        self.address = self.server.gate.address("127.0.0.1")
        self.port = urlsplit(self.address).port
        self.root = f"http://127.0.0.1:{self.port}"
        thread = Thread(target=self.server.run, daemon=True)
        thread.start()
        self._running.callback(_halt, self.server._waitress, thread)

    def stop(self):
        self._running.close()


def _halt(waitress, thread):
    waitress.task_dispatcher.shutdown()
    # Its loop ends when it has no socket left, and only its own thread may close them.
    with waitress.trigger.lock:
        waitress.trigger.thunks.append(lambda: wasyncore.close_all(waitress._map))
        waitress.trigger._physical_pull()
    thread.join()
