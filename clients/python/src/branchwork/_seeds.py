"""Where seeds come from."""

import operator
import os
import random

_STRIDE = 0x9E3779B97F4A7C15  # as in Go's package env
_source = random.Random()
os.register_at_fork(after_in_child=_source.seed)


def seed(value: int) -> None:
    """Make repeatable the environments and generators created from now on. Otherwise their seeds are random."""
    _source.seed(checked(value))


def spawn() -> int:
    return _source.getrandbits(64)


def checked(value: int) -> int:
    value = operator.index(value)
    if not 0 <= value < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {value}")
    return value


def following(value: int) -> int:
    """The seed of the episode after the one with this seed."""
    return (value + _STRIDE) % 2**64
