"""One policy on one instance with one seed."""

import copy
import os
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from branchwork._errors import ScipError, SolverError
from branchwork._settings import Value
from branchwork.environment import Branching, Environment
from branchwork.observation import PolicyScores
from branchwork.scip import Model

_RULE_PARAMETERS = ("branching/rule", "nodeselection/rule")


@dataclass
class Agent:
    """A Python policy with the environment that it plays, which fixes the decisions, observations and parameters.

    `act(observation, action_set)` returns an action. If it has a method `seed`, that gets each run's seed first.
    """

    act: Callable[[Any, Any], Any]
    environment: Environment = field(default_factory=Branching)


Policy = str | os.PathLike[str] | Mapping[str, Value] | Callable[[Any, Any], Any] | Agent


class Run(NamedTuple):
    """How one solve went. `total_seconds` includes the policy, and `status` is "failed" after a fault of the solver."""

    policy: str
    instance: str
    seed: int
    status: str
    solved: bool
    total_seconds: float
    solver_seconds: float
    work: int
    nodes: int
    fair_nodes: int
    lp_iterations: int
    primal_bound: float
    dual_bound: float
    gap: float


@dataclass
class Player:
    """A policy in the form that travels to a worker. Without `act`, the solver's process takes every decision."""

    name: str
    environment: Environment
    act: Callable[[Any, Any], Any] | None = None
    file: bytes | None = None

    @classmethod
    def of(cls, name: str, policy: Policy, params: Mapping[str, Value], probe: Model) -> "Player":
        """Whatever the solver would refuse is refused now, on the probe, and not in the midst of a long evaluation."""
        player = cls(name, Branching(observation_function=None))
        if isinstance(policy, Agent) or callable(policy):
            agent = policy if isinstance(policy, Agent) else Agent(policy)
            player.environment, player.act = copy.copy(agent.environment), agent.act
            player.environment.model, player.environment.can_transition = None, False
        elif isinstance(policy, Mapping):
            player.environment.params = dict(policy)
        elif not isinstance(policy, str | os.PathLike):
            raise TypeError(f"a policy is a rule's name, a file, parameters, a function or an Agent, not {policy!r}")
        elif (rule := _rule(policy, probe)) is not None:
            player.environment.params = rule
        elif Path(policy).is_file():
            scores = PolicyScores(policy)
            scores.extract(probe)
            player.file = scores.file
        else:
            raise ScipError(f"the policy {str(policy)!r} is no file, nor a value of {' or '.join(_RULE_PARAMETERS)}")
        player.environment.params = {**params, **player.environment.params}
        probe.copy_orig().set_params(player.environment.params)
        return player


def _rule(name: str | os.PathLike[str], probe: Model) -> dict[str, Value] | None:
    """The parameters that choose a built-in rule."""
    if not isinstance(name, str):
        return None
    if name == "default":
        return {}
    for parameter in _RULE_PARAMETERS:
        try:
            probe.copy_orig().set_param(parameter, name)
        except ScipError:
            continue
        return {parameter: name}
    return None


class Task(NamedTuple):
    player: Player
    instance: str
    model: bytes  # pickled, so that only the worker's server holds it
    seed: int
    time_limit: float


def play(task: Task) -> Run:
    player, failed = task.player, False
    with copy.deepcopy(player.environment) as env:
        env.seed(task.seed)
        if callable(seed := getattr(player.act, "seed", None)):
            seed(task.seed)
        try:
            _play_episode(env, task)
        except SolverError:
            failed = True
        assert env.model is not None
        s, solved = env.model.statistics, env.model.is_solved
    late = s.total_seconds > task.time_limit
    status = "failed" if failed else "time_limit" if late else s.status
    measures: dict[str, Any] = {name: getattr(s, name) for name in Run._fields if name in s._fields} | {
        "status": status
    }
    return Run(player.name, task.instance, task.seed, solved=solved and status == s.status, **measures)


def _play_episode(env: Environment, task: Task) -> None:
    act = task.player.act
    observation, action_set, _, done, _ = env.reset(pickle.loads(task.model))
    assert env.model is not None
    if act is None:
        if not done:
            env.finish(task.player.file)
        return
    while not done and env.model._episode.statistics.total_seconds <= task.time_limit:
        observation, action_set, _, done, _ = env.step(act(observation, action_set))
