"""Parameters, options and named functions, as the protocol carries them."""

import numbers
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from branchwork._errors import ScipError
from branchwork.v1 import solver_pb2 as pb

Value = bool | int | float | str | bytes


class Function(NamedTuple):
    """A kind of decision, an observation or a reward that the server knows."""

    name: str
    options: tuple[tuple[str, Value], ...] = ()
    channel: str = ""

    def encode(self) -> pb.Function:
        return pb.Function(name=self.name, options=encode(dict(self.options)), channel=self.channel)


def encode(values: Mapping[str, Value]) -> pb.Settings:
    return pb.Settings(values={name: _encode_value(name, value) for name, value in values.items()})


def _encode_value(name: object, value: object) -> pb.Value:
    if not isinstance(name, str):
        raise ScipError(f"invalid parameter: a name must be a string, not {name!r}")
    if isinstance(value, bool | np.bool_):
        return pb.Value(flag=bool(value))
    if isinstance(value, numbers.Integral):
        number = int(value)
        return pb.Value(integer=number) if abs(number) < 2**63 else pb.Value(text=str(number))
    if isinstance(value, numbers.Real):
        return pb.Value(real=float(value))
    if isinstance(value, str):
        return pb.Value(text=value)
    if isinstance(value, bytes):
        return pb.Value(content=value)
    raise ScipError(f"invalid parameter: {name} must be a bool, a number or a string, not {value!r}")


def decode(settings: pb.Settings) -> dict[str, Value]:
    return {name: getattr(value, value.WhichOneof("kind") or "text") for name, value in sorted(settings.values.items())}
