"""Dynamics: where an episode stops, and what an action means there."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from branchwork._default import is_default
from branchwork._errors import IllegalActionError
from branchwork._settings import Function
from branchwork.scip import Model
from branchwork.v1 import solver_pb2 as pb

__all__ = ["BranchingDynamics", "Dynamics"]

ActionSet = NDArray[np.int64] | None


class Dynamics:
    """Drives a model's solve. Both methods return whether the episode is over, and the action set."""

    def reset_dynamics(self, model: Model) -> tuple[bool, ActionSet]:
        action_set = model._episode.start(self._decisions())
        return action_set is None, action_set

    def step_dynamics(self, model: Model, action: Any) -> tuple[bool, ActionSet]:
        action_set = model._episode.step(None if is_default(action) else self._encode(action))
        return action_set is None, action_set

    def _decisions(self) -> list[Function]:
        raise NotImplementedError

    def _encode(self, action: Any) -> pb.Action:
        raise NotImplementedError


class BranchingDynamics(Dynamics):
    """Stops at each branching. The action is one entry of the action set."""

    def __init__(self, pseudo_candidates: bool = False) -> None:
        self.pseudo_candidates = pseudo_candidates

    def _decisions(self) -> list[Function]:
        return [Function("branch", (("pseudo_candidates", self.pseudo_candidates),))]

    def _encode(self, action: Any) -> pb.Action:
        try:
            return pb.Action(indices=[operator.index(action)])
        except (TypeError, ValueError):
            raise IllegalActionError(f"illegal action: {action!r} is not an entry of the action set") from None
