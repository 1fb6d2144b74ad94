"""Rewards, and arithmetic on them.

Counters and clocks yield the increase since their last extraction, so they are costs: negate them for an agent that
maximises.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from branchwork._settings import Function, Value
from branchwork.data import parse
from branchwork.observation import Tree
from branchwork.scip import Model

__all__ = [
    "Arithmetic",
    "BoundGain",
    "Constant",
    "Cumulative",
    "DualIntegral",
    "FairNodes",
    "IsDone",
    "LpIterations",
    "NNodes",
    "PrimalDualIntegral",
    "PrimalIntegral",
    "Reward",
    "SolvingTime",
    "SubtreeSize",
    "Work",
]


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


class FairNodes(_Increase):
    """Nodes, plus two for each bound that the branching rule proved in place of a branching."""

    _function = Function("FairNodes")


class BoundGain(_Increase):
    """How far the dual bound moved towards the optimum, before rounding to a solution's value. More is better."""

    _function = Function("BoundGain")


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


class _Integral(_Increase):
    """The growth of an area under the bounds. docs/observations.md gives the integrands and their defaults.

    Args:
        wall: integrate over all seconds, not only the solver's.
        bound_function: takes the model before each episode, and returns two values in its own sense. One that is None
            or infinite keeps its default.
        clock: "solver", "total" or "work", in place of `wall`.
        normalize: integrate the relative distance, which lies in [0, 1], and not the plain difference.
        horizon: integrate up to this reading of the clock, even if the episode ends earlier.
    """

    _name: ClassVar[str]
    _bounds: ClassVar[tuple[str, str]]  # the options that bound_function gives

    def __init__(
        self,
        wall: bool = False,
        bound_function: Callable[[Model], tuple[float | None, float | None]] | None = None,
        *,
        clock: str | None = None,
        normalize: bool = False,
        horizon: float = math.inf,
    ) -> None:
        if clock not in (None, "solver", "total", "work"):
            raise ValueError(f'clock must be "solver", "total" or "work", not {clock!r}')
        if wall and clock not in (None, "total"):
            raise ValueError(f'wall=True means clock="total", not {clock!r}')
        clock = clock or ("total" if wall else "solver")
        self._options: dict[str, Value] = {"clock": clock, "normalize": normalize, "horizon": horizon}
        self._bound_function = bound_function
        self._function = Function(self._name, tuple(self._options.items()))

    def before_reset(self, model: Model) -> None:
        bounds = (None, None) if self._bound_function is None else self._bound_function(model)
        given = {name: value for name, value in zip(self._bounds, bounds, strict=True) if value is not None}
        self._function = Function(self._name, tuple((self._options | given).items()))
        super().before_reset(model)


class PrimalIntegral(_Integral):
    """The area between the primal bound and a reference. `bound_function` returns (reference, initial primal bound)."""

    _name, _bounds = "PrimalIntegral", ("reference", "primal_start")


class DualIntegral(_Integral):
    """The area between the dual bound and a reference. `bound_function` returns (reference, initial dual bound)."""

    _name, _bounds = "DualIntegral", ("reference", "dual_start")


class PrimalDualIntegral(_Integral):
    """The area between both bounds. `bound_function` returns (initial primal bound, initial dual bound)."""

    _name, _bounds = "PrimalDualIntegral", ("primal_start", "dual_start")


class SubtreeSize:
    """The costs of the tree MDP, which are known only at the end. Until then it yields None.

    At the end it yields an entry for each step: the size of the subtree of the node at which that step was taken, the
    node included. A step that belongs to no node, such as a node selection, has 0. It yields None if `finish` let
    the tree outgrow its record.
    """

    def __init__(self) -> None:
        self._nodes: list[int] = []

    def before_reset(self, model: Model) -> None:
        self._nodes = []

    def extract(self, model: Model, done: bool = False) -> NDArray[np.int64] | None:
        episode = model._episode
        if not done:
            self._nodes.append(0 if episode.decision == "node" else episode.statistics.node)
            return None
        tree = Tree().extract(model)
        if tree is None and any(self._nodes):
            return None
        sizes = np.concatenate(([0], [] if tree is None else tree.size)).astype(np.int64)
        return sizes[np.array(self._nodes, np.int64)]
