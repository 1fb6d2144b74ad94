"""Where seeds come from."""

import itertools
import operator
import os
import random
from collections.abc import Iterator
from typing import Any, ClassVar

_STRIDE = 0x9E3779B97F4A7C15  # as in Go's package env
_WORDS, _MASK = 624, 2**32 - 1  # of MT19937's state


class RandomGenerator:
    """The source of an environment's or a generator's seeds. Calling it gives the next number of 32-bit MT19937.

    Its state is its seed and the count of numbers drawn. An episode or an instance takes one draw, and the count says
    which of the seed's episodes or instances it is.
    """

    min_seed: ClassVar[int] = 0
    max_seed: ClassVar[int] = 2**64 - 1

    def __init__(self, value: int = 5489) -> None:
        self.seed(value)

    def seed(self, value: int = 5489) -> None:
        self._seed, self._drawn = checked(value), 0
        self._sequence: tuple[int, ...] = ()  # of a spawned generator, to initialise the twister
        self._twister: random.Random | None = None  # made on the first call, since most generators never see one

    def discard(self, n: int) -> None:
        if operator.index(n) < 0:
            raise ValueError(f"cannot discard {n} numbers")
        self._drawn += n
        self._twister = None

    def __call__(self) -> int:
        if self._twister is None:
            self._twister = random.Random()
            words = _spread(self._sequence) if self._sequence else _expand(self._seed)
            self._twister.setstate((3, (*words, _WORDS), None))
            for _ in range(self._drawn):
                self._twister.getrandbits(32)
        self._drawn += 1
        return self._twister.getrandbits(32)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RandomGenerator) and self.__getstate__() == other.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_twister": None}


def _expand(value: int) -> list[int]:
    """MT19937's state for a seed."""
    words = [value & _MASK]
    for k in range(1, _WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + k) & _MASK)
    return words


def _spread(sequence: tuple[int, ...]) -> list[int]:
    """MT19937's state for a seed sequence, by the C++ standard's rule."""
    n, words = _WORDS, [0x8B8B8B8B] * _WORDS
    places = [(k, (k + 306) % n, (k + 317) % n) for k in range(n)]
    inputs = [len(sequence), *sequence] + [0] * n
    for k, p, q in places:
        x = words[k] ^ words[p] ^ words[k - 1]
        x = 1664525 * (x ^ x >> 27)
        words[k] = (x + k + inputs[k]) & _MASK
        words[p], words[q] = (words[p] + x) & _MASK, (words[q] + words[k]) & _MASK
    for k, p, q in places:
        x = (words[k] + words[p] + words[k - 1]) & _MASK
        x = 1566083941 * (x ^ x >> 27) & _MASK
        words[k] = (x - k) & _MASK
        words[p], words[q] = words[p] ^ x, words[q] ^ words[k]
    return words


def seed(value: int) -> None:
    """Make repeatable the environments and generators created from now on. Otherwise their seeds are random."""
    global _root, _counter
    _root, _counter = checked(value), itertools.count(1)


def _seed_at_random() -> None:
    seed(random.SystemRandom().getrandbits(64))


def spawn_random_generator() -> RandomGenerator:
    """The next of the independent generators that `seed` determines."""
    number = next(_counter)
    rng = RandomGenerator(random.Random(_root << 64 | number).getrandbits(64))
    rng._sequence = _root & _MASK, number & _MASK
    return rng


def spawn() -> int:
    return episode_seed(spawn_random_generator())


def draw(rng: RandomGenerator) -> tuple[int, int]:
    """Take one draw, as a seed and an index in its sequence."""
    rng.discard(1)
    return rng._seed, rng._drawn - 1


def episode_seed(rng: RandomGenerator) -> int:
    """Take one draw, as the seed of a solve. The first is the generator's own seed."""
    first, index = draw(rng)
    return (first + index * _STRIDE) % 2**64


def checked(value: int) -> int:
    value = operator.index(value)
    if not 0 <= value < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {value}")
    return value


_root: int
_counter: Iterator[int]
_seed_at_random()
os.register_at_fork(after_in_child=_seed_at_random)  # or all workers would draw the same instances
