"""The two ways to hold a stream of serialised messages with a server."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator

from branchwork._access import PROTOCOL, Credentials, access
from branchwork._embedded import BINARY
from branchwork._errors import ServerError

_METHOD = "/branchwork.v1.SolverService/Session"
_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.enable_http_proxy", 0),  # a cluster's proxy is for the web
]
_KEEPALIVE = [
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_timeout_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),  # a solve may be silent for days
]
_LENGTH = 4  # bytes before each message to or from the relay


class GrpcStream:
    def __init__(self, address: str, credentials: Credentials, requests: Iterator[bytes]) -> None:
        import grpc

        way = access(address, credentials)
        options = _OPTIONS + _KEEPALIVE if way.tcp else _OPTIONS
        if way.tls:
            self._channel = grpc.secure_channel(address, grpc.ssl_channel_credentials(way.trusted), options=options)
        else:
            self._channel = grpc.insecure_channel(address, options=options)
        method: grpc.StreamStreamMultiCallable[bytes, bytes] = self._channel.stream_stream(_METHOD)
        self._responses = method(requests, metadata=way.metadata)

    def responses(self) -> Iterator[bytes]:
        """Raises ServerError with the reason if the stream breaks."""
        import grpc

        try:
            yield from self._responses
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.UNIMPLEMENTED:
                raise ServerError(f"protocol version mismatch: it does not serve version {PROTOCOL}") from None
            raise ServerError(error.details()) from None

    def close(self) -> None:
        self._channel.close()

    def disown(self) -> None:
        """In a forked child, leave the stream to the parent."""
        _inherited.append(self)  # collecting it would call into gRPC


class RelayedStream:
    """Leaves gRPC to a child process, for a forked Python whose copy of the library has lost its threads."""

    def __init__(self, address: str, credentials: Credentials, requests: Iterator[bytes]) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        with theirs:
            end, command = theirs.fileno(), [str(BINARY), "relay", "--", address]
            self._process = subprocess.Popen(
                command,
                stdin=end,
                stdout=end,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
                env=credentials.environment(),
            )
        threading.Thread(target=self._write, args=(requests,), name="branchwork-writer", daemon=True).start()

    def _write(self, requests: Iterator[bytes]) -> None:
        with contextlib.suppress(OSError):  # the reader learns why
            for request in requests:
                self._socket.sendall(len(request).to_bytes(_LENGTH, "little") + request)

    def responses(self) -> Iterator[bytes]:
        with self._socket, self._socket.makefile("rb") as file, contextlib.suppress(OSError):
            while header := file.read(_LENGTH):
                size = int.from_bytes(header, "little")
                if len(message := file.read(size)) < size:
                    break
                yield message
        raise ServerError(self._process.communicate()[1].decode(errors="replace").removeprefix("branchwork: ").strip())

    def close(self) -> None:
        self._process.kill()

    def disown(self) -> None:
        """In a forked child, let the relay end with the parent."""
        if (descriptor := self._socket.detach()) >= 0:
            os.close(descriptor)
        _inherited.append(self)


_inherited: list[GrpcStream | RelayedStream] = []
_grpc_is_inherited = False


def open_stream(address: str, credentials: Credentials, requests: Iterator[bytes]) -> GrpcStream | RelayedStream:
    # gRPC's own support for forks waits for every stream to end, so ours must be elsewhere if the user has that on.
    forks_wait = os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0").lower() in ("1", "true")
    return (RelayedStream if _grpc_is_inherited or forks_wait else GrpcStream)(address, credentials, requests)


def _note_fork() -> None:
    global _grpc_is_inherited
    _grpc_is_inherited = "grpc" in sys.modules


os.register_at_fork(after_in_child=_note_fork)
