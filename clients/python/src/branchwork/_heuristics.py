"""Observations about heuristics and solutions. `branchwork.observation` exports them."""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from branchwork import _columns
from branchwork._display import Summarised
from branchwork._features import _Record
from branchwork._observation import _Observation


class Heuristic(enum.IntEnum):
    """The heuristics, numbered as in the action set of `HeuristicSelection`."""

    rounding = 0
    shifting = 1
    oneopt = 2
    flipsearch = 3
    feasjump = 4
    fracdiving = 5
    veclendiving = 6
    rens = 7
    rins = 8
    pscostdiving = 9
    guideddiving = 10
    coefdiving = 11
    feaspump = 12
    mutation = 13
    crossover = 14
    localbranching = 15


@dataclass(eq=False)
class HeuristicFeaturesObs(Summarised):
    """A node's promise for heuristics, and their records. docs/heuristics.md gives the formulas."""

    node_features: NDArray[np.float32]
    """By `NodeFeatures`."""
    heuristic_features: NDArray[np.float32]
    """`Heuristic` by `HeuristicFeatures`."""

    NodeFeatures = _columns.HeuristicNode
    HeuristicFeatures = _columns.HeuristicRecord


class HeuristicFeatures(_Record[HeuristicFeaturesObs]):
    """Yields a `HeuristicFeaturesObs`."""

    _name = "HeuristicFeatures"
    _result = HeuristicFeaturesObs


class HeuristicResult(NamedTuple):
    """What came of one call of a heuristic or, if that is None, of completing an assignment."""

    heuristic: Heuristic | None
    improved: bool
    work: int
    primal_bound: float


class HeuristicResults(_Observation[list[HeuristicResult]]):
    """Yields the results of the latest list of heuristics or assignment, after the episode's end too."""

    _name = "HeuristicResults"

    def _assemble(self, arrays: dict[str, Any]) -> list[HeuristicResult]:
        rows = zip(*(arrays[name].tolist() for name in HeuristicResult._fields), strict=True)
        return [HeuristicResult(None if k < 0 else Heuristic(k), bool(better), *rest) for k, better, *rest in rows]


class HeuristicExpert(_Observation[list[tuple[Heuristic, int]]]):
    """Yields the heuristics that the solver's schedule has in mind, with their effort limits."""

    _name = "HeuristicExpert"

    def _assemble(self, arrays: dict[str, Any]) -> list[tuple[Heuristic, int]]:
        return list(zip(map(Heuristic, arrays["heuristics"].tolist()), arrays["efforts"].tolist(), strict=True))


@dataclass(eq=False)
class SolutionsObs(Summarised):
    """The best solutions so far, best first."""

    objectives: NDArray[np.float64]
    values: NDArray[np.float64]
    """Solutions by the columns of the model as given."""


class Solutions(_Observation[SolutionsObs]):
    """Yields a `SolutionsObs` of up to ten solutions, after the episode's end too."""

    _name = "Solutions"

    def _assemble(self, arrays: dict[str, Any]) -> SolutionsObs:
        objectives, values = arrays["objectives"], arrays["values"]
        return SolutionsObs(objectives, values.reshape(len(objectives), len(values) // max(len(objectives), 1)))
