"""Ecole's `scip.callback`: where `Model.solve_iter` pauses, and how it is told to go on."""

import enum
from dataclasses import dataclass

from branchwork._errors import ScipError
from branchwork._settings import Function

priority_max = 536870911
max_depth_none = -1
max_bound_distance_none = 1.0
frequency_always = 1
frequency_offset_none = 0


class HeurTiming(enum.IntEnum):
    AfterLpNode = 8
    AfterNode = 24


class Result(enum.IntEnum):
    """What a callback did, under SCIP's numbers."""

    DidNotRun = 1
    DidNotFind = 3
    Branched = 13


@dataclass(frozen=True)
class BranchruleConstructor:
    """Pauses at each branching down to `max_depth`."""

    priority: int = priority_max
    max_depth: int = max_depth_none
    max_bound_distance: float = max_bound_distance_none

    def _decision(self) -> Function:
        if self.priority <= 10000 or self.max_bound_distance != max_bound_distance_none:
            raise ScipError("a branching callback needs a priority above relpscost's 10000, and max_bound_distance=1")
        return Function("branch")


@dataclass(frozen=True)
class HeuristicConstructor:
    """Pauses at the nodes of some depths whose LP solution is fractional, before the built-in heuristics."""

    priority: int = priority_max
    frequency: int = frequency_always
    frequency_offset: int = frequency_offset_none
    max_depth: int = max_depth_none
    timing_mask: int = HeurTiming.AfterNode

    def _decision(self) -> Function:
        if self.priority != priority_max or self.timing_mask not in list(HeurTiming):
            raise ScipError("a heuristic callback needs the highest priority, and the timing AfterNode or AfterLpNode")
        depths = ("depth_freq", self.frequency), ("depth_start", self.frequency_offset), ("depth_stop", self.max_depth)
        return Function("primal", depths)


class BranchruleCall:
    """A pause at a branching."""

    class Where(enum.IntEnum):
        LP = 0
        External = 1
        Pseudo = 2

    where = Where.LP
    allow_add_constraints = False


class HeuristicCall:
    """A pause for a heuristic."""

    heuristic_timing = HeurTiming.AfterLpNode
    node_infeasible = False
