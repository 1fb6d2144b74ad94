"""Data functions: what an environment calls to get its observations, rewards and information."""

import numbers
import time
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from branchwork._default import is_default
from branchwork.scip import Model


class DataFunction(Protocol):
    """Any object with these two methods serves in any role, and may call the built-in functions on the model."""

    def before_reset(self, model: Model) -> None:
        """Prepare for an episode. The model is loaded and its parameters are set, but its solve has not started."""

    def extract(self, model: Model, done: bool) -> Any:
        """Return the data for the current step."""


class ConstantFunction:
    """Yields the same value at every step."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def before_reset(self, model: Model) -> None:
        pass

    def extract(self, model: Model, done: bool = False) -> Any:
        return self.value


class NoneFunction(ConstantFunction):
    """Yields None."""

    def __init__(self) -> None:
        super().__init__(None)


class VectorFunction:
    """Yields a list of what its functions yield."""

    def __init__(self, *functions: DataFunction) -> None:
        self.functions = functions

    def before_reset(self, model: Model) -> None:
        for function in self.functions:
            function.before_reset(model)

    def extract(self, model: Model, done: bool = False) -> Any:
        return [function.extract(model, done) for function in self.functions]


class MapFunction(VectorFunction):
    """Yields a dict of what its functions yield, in the order of the sorted keys."""

    def __init__(self, /, **functions: DataFunction) -> None:
        self.keys = sorted(functions)
        super().__init__(*(functions[key] for key in self.keys))

    def extract(self, model: Model, done: bool = False) -> Any:
        return dict(zip(self.keys, super().extract(model, done), strict=True))


class TimedFunction:
    """Yields the seconds that its function's `extract` takes.

    They are those of the wall clock whatever `wall` says, since built-in functions do their work in the server.
    """

    def __init__(self, func: Any = None, wall: bool = False) -> None:
        self.function = parse(func)

    def before_reset(self, model: Model) -> None:
        self.function.before_reset(model)

    def extract(self, model: Model, done: bool = False) -> float:
        start = time.perf_counter()
        self.function.extract(model, done)
        return time.perf_counter() - start


def parse(something: Any, default: Any = None) -> DataFunction:
    """Interpret `Default`, None, a number, or a tuple, list or dict of these and of data functions."""
    if is_default(something):
        if default is None:
            raise ValueError("there is no default function here")
        return parse(default)
    if something is None:
        return NoneFunction()
    if isinstance(something, numbers.Number):
        return ConstantFunction(something)
    if isinstance(something, tuple | list):
        return VectorFunction(*(parse(part, default) for part in something))
    if isinstance(something, Mapping):
        return MapFunction(**{key: parse(part, default) for key, part in something.items()})
    if isinstance(something, type) or not (hasattr(something, "before_reset") and hasattr(something, "extract")):
        raise TypeError(f"a data function is an object with before_reset and extract, not {something!r}")
    function: DataFunction = something
    return function


def leaves(function: DataFunction) -> Iterator[DataFunction]:
    """The functions that are extracted whenever this one is."""
    if isinstance(function, VectorFunction):
        for part in function.functions:
            yield from leaves(part)
    else:
        yield function
