"""The problem and its solve. The module has Ecole's name; SCIP is not involved."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from branchwork import _settings
from branchwork._episode import Episode
from branchwork._errors import ScipError
from branchwork._session import connect
from branchwork._settings import Value
from branchwork.v1 import solver_pb2 as pb

__all__ = ["Model", "ScipError", "Statistics"]


class Statistics(NamedTuple):
    """A solve's state at its last transition. docs/python.md explains the fields."""

    status: str
    primal_bound: float
    dual_bound: float
    gap: float
    nodes: int
    open_nodes: int
    depth: int
    lp_iterations: int
    strong_iterations: int
    lps: int
    solutions: int
    restarts: int
    work: int
    solver_seconds: float
    total_seconds: float
    memory_bytes: int
    fair_nodes: int
    node: int
    parent: int


class Model:
    """A MILP with its parameters and, once started, its solve.

    Models come from `from_file`, from generators and from `env.model`. They pickle, with their solve.
    """

    def __init__(self, episode: Episode) -> None:
        self._episode = episode

    @classmethod
    def from_file(
        cls, filepath: str | os.PathLike[str], *, sense: str | None = None, server: str | None = None
    ) -> "Model":
        """Read an MPS or LP file, plain or gzipped. A `sense` of "min" or "max" overrides the file's."""
        if sense not in (None, "min", "max"):
            raise ScipError(f'sense must be "min" or "max", not {sense!r}')
        file = pb.File(name=_display_name(filepath), content=read_file(filepath))
        if sense is not None:
            file.maximize = sense == "max"
        episode = Episode.load(connect(server), pb.Load(file=file))
        for message in episode.summary.warnings:
            warnings.warn(message, stacklevel=2)
        return cls(episode)

    def write_problem(self, filepath: str | os.PathLike[str]) -> None:
        """Write the original problem, in the format that the extension names."""
        Path(filepath).write_bytes(self._episode.call(export=pb.Export(name=_display_name(filepath))).file.content)

    def copy_orig(self) -> "Model":
        """The original problem with the same parameters, not yet solved."""
        return Model(self._episode.copy(self._episode.session))

    def solve(self) -> None:
        """Solve a model that has not been started, with the solver's own rules."""
        self._episode.start([])

    def get_params(self) -> dict[str, Value]:
        return _settings.decode(self._episode.call(configure=pb.Configure(list=True)).params)

    def get_param(self, name: str) -> Value:
        params = self.get_params()
        if name not in params:
            raise ScipError(f"invalid parameter: unknown name {name!r}")
        return params[name]

    def set_params(self, name_values: Mapping[str, Value]) -> None:
        """Set parameters before the solve starts: all of them, or none if one is refused."""
        self._episode.configure(dict(name_values))

    def set_param(self, name: str, value: Value) -> None:
        self.set_params({name: value})

    def set_start_solution(self, solution: ArrayLike) -> None:
        """Give the solve its first incumbent: a feasible point, by original column."""
        self._episode.configure({}, start_solution=np.asarray(solution, float).tolist())

    def set_known_optimum(self, solution: ArrayLike) -> None:
        """Tell oracles an optimal point, by original column. The solver does not see it."""
        self._episode.configure({}, optimum=np.asarray(solution, float).tolist())

    @property
    def name(self) -> str:
        return self._episode.summary.name

    @property
    def sense(self) -> str:
        """The direction of optimisation, as `from_file` spells it."""
        return "max" if self._episode.summary.maximize else "min"

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns in the original problem."""
        return self._episode.summary.rows, self._episode.summary.columns

    @property
    def variable_names(self) -> list[str]:
        """The names of the original columns."""
        return list(self._episode.call(describe=pb.Describe(names=True)).description.names)

    @property
    def status(self) -> str:
        """One of "unsolved", "optimal", "infeasible", "unbounded", "interrupted", or a limit such as "time_limit"."""
        return self._episode.statistics.status

    @property
    def is_solved(self) -> bool:
        """Whether the solve reached a verdict. A limit is none."""
        return self.status in ("optimal", "infeasible", "unbounded")

    @property
    def primal_bound(self) -> float:
        """The best solution's value in the model's own sense, infinite without one."""
        return self._episode.statistics.primal_bound

    @property
    def dual_bound(self) -> float:
        return self._episode.statistics.dual_bound

    @property
    def statistics(self) -> Statistics:
        return Statistics(*(getattr(self._episode.statistics, field) for field in Statistics._fields))

    @property
    def solution(self) -> NDArray[np.float64] | None:
        """The best solution by original column, or None."""
        description = self._episode.call(describe=pb.Describe(solution=True)).description
        return np.frombuffer(description.solution, "<f8").copy() if description.HasField("solution") else None

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<Model {self.name!r}: {self.sense}, {rows} rows, {columns} columns>"


def read_file(path: str | os.PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ScipError(f"cannot read {path}: {error.strerror}") from error


def _display_name(path: str | os.PathLike[str]) -> str:
    """The path as valid Unicode, which protobuf demands."""
    return os.fsencode(path).decode(errors="replace")
