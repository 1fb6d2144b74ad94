"""Rewards, and arithmetic on them.

Counters and clocks yield the increase since their last extraction, so they are costs: negate them for an agent that
maximises.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from branchwork._settings import Function
from branchwork.data import parse
from branchwork.scip import Model

__all__ = ["Arithmetic", "Constant", "Cumulative", "IsDone", "LpIterations", "NNodes", "Reward", "SolvingTime", "Work"]


def _unary(operation: Callable[[float], Any]) -> Callable[["Reward"], "Arithmetic"]:
    return lambda self: Arithmetic(operation, self)


def _binary(operation: Callable[[float, float], Any]) -> Callable[["Reward", Any], "Arithmetic"]:
    return lambda self, other: Arithmetic(operation, self, other)


def _reflected(operation: Callable[[float, float], Any]) -> Callable[["Reward", Any], "Arithmetic"]:
    return lambda self, other: Arithmetic(operation, other, self)


class Reward:
    """A data function that yields floats, and combines lazily with numbers and with other data functions."""

    __array_ufunc__ = None  # makes NumPy's scalars defer to the operators below

    def before_reset(self, model: Model) -> None:
        pass

    def extract(self, model: Model, done: bool = False) -> float:
        raise NotImplementedError

    def apply(self, function: Callable[[float], Any]) -> "Arithmetic":
        return Arithmetic(function, self)

    def cumsum(self) -> "Cumulative":
        return Cumulative(self)

    __add__, __radd__ = _binary(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _binary(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _binary(operator.mul), _reflected(operator.mul)
    __truediv__, __rtruediv__ = _binary(operator.truediv), _reflected(operator.truediv)
    __floordiv__, __rfloordiv__ = _binary(operator.floordiv), _reflected(operator.floordiv)
    __mod__, __rmod__ = _binary(operator.mod), _reflected(operator.mod)
    __pow__, __rpow__ = _binary(operator.pow), _reflected(operator.pow)

    __pos__, __neg__, __abs__, __round__ = _unary(operator.pos), _unary(operator.neg), _unary(abs), _unary(round)
    __trunc__, __floor__, __ceil__ = _unary(math.trunc), _unary(math.floor), _unary(math.ceil)
    exp, sqrt = _unary(math.exp), _unary(math.sqrt)
    log, log2, log10 = _unary(math.log), _unary(math.log2), _unary(math.log10)
    sin, cos, tan = _unary(math.sin), _unary(math.cos), _unary(math.tan)
    asin, acos, atan = _unary(math.asin), _unary(math.acos), _unary(math.atan)
    sinh, cosh, tanh = _unary(math.sinh), _unary(math.cosh), _unary(math.tanh)
    asinh, acosh, atanh = _unary(math.asinh), _unary(math.acosh), _unary(math.atanh)
    isfinite, isinf, isnan = _unary(math.isfinite), _unary(math.isinf), _unary(math.isnan)


class Arithmetic(Reward):
    """An operation on the values of other functions."""

    def __init__(self, operation: Callable[..., Any], *operands: Any) -> None:
        self._operation = operation
        self._operands = parse(operands)

    def before_reset(self, model: Model) -> None:
        self._operands.before_reset(model)

    def extract(self, model: Model, done: bool = False) -> float:
        return float(self._operation(*self._operands.extract(model, done)))


class Cumulative(Reward):
    """The running total of a reward over the episode, that of `reset` included."""

    def __init__(self, function: Reward) -> None:
        self._function = function
        self._total = 0.0

    def before_reset(self, model: Model) -> None:
        self._function.before_reset(model)
        self._total = 0.0

    def extract(self, model: Model, done: bool = False) -> float:
        self._total += self._function.extract(model, done)
        return self._total


class Constant(Reward):
    """The same value at every step."""

    def __init__(self, constant: float = 0.0) -> None:
        self.constant = float(constant)

    def extract(self, model: Model, done: bool = False) -> float:
        return self.constant


class IsDone(Reward):
    """1 at the episode's end, 0 before."""

    def extract(self, model: Model, done: bool = False) -> float:
        return float(done)


class _Increase(Reward):
    """The growth of a total that the server keeps."""

    _function: Function
    _last = 0.0

    def before_reset(self, model: Model) -> None:
        model._episode.declare_reward(self._function)
        self._last = 0.0

    def extract(self, model: Model, done: bool = False) -> float:
        before, self._last = self._last, model._episode.total(self._function)
        return self._last - before


class NNodes(_Increase):
    """Nodes processed, across restarts."""

    _function = Function("NNodes")


class LpIterations(_Increase):
    """Simplex iterations, without those of strong branching."""

    _function = Function("LpIterations")


class Work(_Increase):
    """Units of the deterministic clock, each about a nanosecond of solving."""

    _function = Function("Work")


class SolvingTime(_Increase):
    """Seconds inside the solver or, with `wall`, all seconds: the agent's, the wire's and the observations' too."""

    def __init__(self, wall: bool = False) -> None:
        self._function = Function("TotalTime" if wall else "SolvingTime")
