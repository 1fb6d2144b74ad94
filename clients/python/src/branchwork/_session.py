"""The stream to a server, which all of this process's episodes there share."""

import atexit
import contextlib
import itertools
import os
import queue
import threading

from branchwork._access import Credentials
from branchwork._embedded import EmbeddedServer
from branchwork._errors import LimitError, ServerError, exception
from branchwork._stream import open_stream
from branchwork.v1 import solver_pb2 as pb

_LONGEST_MESSAGE = 256 << 20
# A waiting thread wakes this often, in seconds, to notice an interrupt that another thread received.
_WAKE_INTERVAL = 0.01

_Replies = queue.SimpleQueue[pb.SessionResponse | None]


class Session:
    """Sends requests from any thread. A reader thread hands each response to the one that waits for it."""

    def __init__(self, address: str | None) -> None:
        """Connect to the address, or to a new embedded server."""
        self.requested = address
        self.server: EmbeddedServer | None = None
        if address is None:
            self.server = EmbeddedServer()
            address = self.server.address
        self.failure: str | None = None
        self._address = address
        self._numbers = itertools.count(1)
        self._waiting: dict[int, _Replies] = {}
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._stream = open_stream(address, _credentials.get(address, Credentials()), iter(self._outbox.get, None))
        self._reader = threading.Thread(target=self._read, name="branchwork-reader", daemon=True)
        self._reader.start()

    def new_episode(self) -> int:
        return next(self._numbers)

    def post(self, request: pb.SessionRequest) -> None:
        """Send a request without waiting. It takes no lock, so a finalizer may call it."""
        message = request.SerializeToString()
        if len(message) > _LONGEST_MESSAGE:  # the server could refuse it only by ending the session
            raise LimitError(f"message size limit exceeded: more than {_LONGEST_MESSAGE} bytes")
        self._outbox.put(message)

    def call(self, request: pb.SessionRequest) -> pb.SessionResponse:
        """Send a request and wait for its response. An interrupt cancels it."""
        number = request.id = next(self._numbers)
        replies = self._waiting[number] = _Replies()
        response = None
        try:
            self.post(request)
            while response is None and self.failure is None:
                with contextlib.suppress(queue.Empty):
                    response = replies.get(timeout=_WAKE_INTERVAL)
        except BaseException:
            self.post(pb.SessionRequest(episode=request.episode, cancel=pb.Cancel()))
            raise
        finally:
            del self._waiting[number]
        if response is None:
            raise ServerError(self.failure)
        if response.HasField("error"):
            raise exception(response.error)
        return response

    def _read(self) -> None:
        reason = "it ended the session"
        try:
            for message in self._stream.responses():
                response = pb.SessionResponse.FromString(message)
                if (replies := self._waiting.get(response.id)) is not None:
                    replies.put(response)
        except ServerError as error:
            reason = error.args[0] or reason
        finally:
            if self.server is None:
                self.failure = f"no connection to the server at {self._address}: {reason}"
            else:
                self.failure = f"the embedded server has died with its episodes, and reset starts a new one: {reason}"
            for replies in list(self._waiting.values()):
                replies.put(None)

    def close(self) -> None:
        self._outbox.put(None)
        self._stream.close()
        self._reader.join()
        if self.server is not None:
            self.server.stop()


_sessions: dict[str | None, Session] = {}
_credentials: dict[str, Credentials] = {}
_connecting = threading.Lock()


def set_credentials(
    address: str, *, token: str | None = None, certificate: str | os.PathLike[str] | None = None
) -> None:
    """Give this process the token of the server at the address, and the PEM file by which to trust its TLS.

    They apply from the next connection on. The defaults are $BRANCHWORK_TOKEN and $BRANCHWORK_CERTIFICATE.
    """
    _credentials[address] = Credentials(token, certificate)


def connect(address: str | None = None) -> Session:
    """This process's session with the server at the address, at $BRANCHWORK_SERVER, or else embedded."""
    address = address or os.environ.get("BRANCHWORK_SERVER") or None
    with _connecting:
        if address in _sessions and _sessions[address].failure is not None:
            _sessions.pop(address).close()
        if address not in _sessions:
            _sessions[address] = Session(address)
        return _sessions[address]


@atexit.register
def _close_sessions() -> None:
    while _sessions:
        _sessions.popitem()[1].close()


def _disown_sessions() -> None:
    """Keep a forked child from using its parent's streams, or keeping its parent's server alive."""
    global _connecting
    _connecting = threading.Lock()
    while _sessions:
        session = _sessions.popitem()[1]
        session.failure = "this episode belongs to the parent process"
        session._stream.disown()
        if session.server is not None:
            session.server.let_go()


os.register_at_fork(after_in_child=_disown_sessions)
