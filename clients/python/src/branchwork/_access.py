"""What opens a session: the channel's security, the token and the protocol's version."""

import contextlib
import ipaddress
import os
import re
import socket
from dataclasses import dataclass, field
from pathlib import Path

from branchwork._errors import ServerError

PROTOCOL = "1"
_TOKEN = "BRANCHWORK_TOKEN"
_CERTIFICATE = "BRANCHWORK_CERTIFICATE"


@dataclass(frozen=True)
class Credentials:
    """What is left out comes from the environment."""

    token: str | None = field(default=None, repr=False)
    certificate: str | os.PathLike[str] | None = None

    def environment(self) -> dict[str, str]:
        """This process's environment with the credentials in it, which keeps them out of a child's arguments."""
        given = {_TOKEN: self.token, _CERTIFICATE: self.certificate}
        return {**os.environ, **{name: os.fspath(value) for name, value in given.items() if value}}


@dataclass(frozen=True)
class Access:
    """How to reach one server."""

    metadata: tuple[tuple[str, str], ...] = field(repr=False)
    tcp: bool = False
    tls: bool = False
    trusted: bytes | None = None  # with None, TLS trusts the usual issuers


def access(address: str, given: Credentials) -> Access:
    """A token never leaves this machine in the clear."""
    version = ("branchwork-protocol", PROTOCOL)
    if address.startswith("unix:"):
        return Access((version,))

    host, _, port = address.rpartition(":")
    if not port.isdecimal():
        raise ServerError(f"a server's address is HOST:PORT or unix:PATH, not {address!r}")
    local, settings = is_loopback(host), given.environment()
    token = settings.get(_TOKEN) or (_left_token(port) if local else None)
    if token and not re.fullmatch("[!-~]+", token):  # gRPC's own refusal would show it
        raise ServerError("a token has only printable ASCII characters, and no blank")
    metadata = (version, ("authorization", f"Bearer {token}")) if token else (version,)

    certificate = settings.get(_CERTIFICATE)
    try:
        trusted = Path(certificate).read_bytes() if certificate else None
    except OSError as error:
        raise ServerError(f"cannot read the certificate {certificate}: {error.strerror}") from error
    return Access(metadata, tcp=True, tls=bool(certificate) or not local, trusted=trusted)


def is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host == "localhost"


def _left_token(port: str) -> str | None:
    """The token that a server of this user has generated for the port."""
    with contextlib.suppress(OSError):
        return (Path.home() / ".branchwork" / f"{socket.gethostname()}-{port}.token").read_text().strip()
    return None
