"""What an agent sees at a decision. docs/observations.md gives every column's formula.

The server computes all values. Each call returns arrays of its own, which later steps neither change nor read.
"""

import enum
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from branchwork._arrays import coo_matrix
from branchwork._settings import Function, Value
from branchwork.data import DataFunction, NoneFunction, leaves
from branchwork.scip import Model

__all__ = [
    "NodeBipartite",
    "NodeBipartiteObs",
    "Nothing",
    "OriginalColumns",
    "Pseudocosts",
    "StrongBranchingScores",
    "coo_matrix",
]

_T = TypeVar("_T")


class Nothing(NoneFunction):
    """Yields None."""


class _Observation(Generic[_T]):
    """An observation that the server knows by name."""

    _name: ClassVar[str]
    _options: ClassVar[tuple[str, ...]] = ()  # attributes that the server needs

    def before_reset(self, model: Model) -> None:
        pass

    def extract(self, model: Model, done: bool = False) -> _T | None:
        """The observation at the pending decision, or None without one."""
        arrays = model._episode.observe(self._function())
        return None if arrays is None else self._assemble(arrays)

    def _function(self) -> Function:
        options: list[tuple[str, Value]] = [(option, getattr(self, option)) for option in self._options]
        return Function(self._name, tuple(options))

    def _assemble(self, arrays: dict[str, Any]) -> _T:
        raise NotImplementedError


def declared(function: DataFunction) -> list[Function]:
    """The built-in observations that are sure to be extracted with this function, and so can ride on each step.

    Those that user code calls, perhaps rarely, are computed on demand.
    """
    built_in = (f for f in leaves(function) if isinstance(f, _Observation) and type(f).extract is _Observation.extract)
    return list(dict.fromkeys(f._function() for f in built_in))


@dataclass(eq=False)
class NodeBipartiteObs:
    """The node's LP as a graph between variables and inequalities."""

    variable_features: NDArray[np.float32]
    """Variables by `VariableFeatures`. The action set indexes its rows."""
    row_features: NDArray[np.float32]
    """Inequalities by `RowFeatures`."""
    edge_features: coo_matrix
    """Inequalities by variables."""
    original_columns: NDArray[np.int64]
    """Each variable's column in the model as given."""

    class VariableFeatures(enum.IntEnum):
        objective = 0
        is_type_binary = 1
        is_type_integer = 2
        is_type_implicit_integer = 3
        is_type_continuous = 4
        has_lower_bound = 5
        has_upper_bound = 6
        normed_reduced_cost = 7
        solution_value = 8
        solution_frac = 9
        is_solution_at_lower_bound = 10
        is_solution_at_upper_bound = 11
        scaled_age = 12
        incumbent_value = 13
        average_incumbent_value = 14
        is_basis_lower = 15
        is_basis_basic = 16
        is_basis_upper = 17
        is_basis_zero = 18

    class RowFeatures(enum.IntEnum):
        bias = 0
        objective_cosine_similarity = 1
        is_tight = 2
        dual_solution_value = 3
        scaled_age = 4


class NodeBipartite(_Observation[NodeBipartiteObs]):
    """Yields a `NodeBipartiteObs`. `cache` is Ecole's switch; here what has not changed is always reused."""

    _name = "NodeBipartite"

    def __init__(self, cache: bool = False) -> None:
        self.cache = cache

    def _assemble(self, arrays: dict[str, Any]) -> NodeBipartiteObs:
        return NodeBipartiteObs(**arrays)


class _Vector(_Observation[NDArray[Any]]):
    """An observation that is a single array with an entry for each variable."""

    def _assemble(self, arrays: dict[str, NDArray[Any]]) -> NDArray[Any]:
        (vector,) = arrays.values()
        return vector


class OriginalColumns(_Vector):
    """Yields each variable's column in the model as given, to go with observations that are plain arrays."""

    _name = "OriginalColumns"


class StrongBranchingScores(_Vector):
    """Yields each variable's exact strong-branching score: finite on the action set, NaN for other non-candidates."""

    _name = "StrongBranchingScores"
    _options = ("pseudo_candidates",)

    def __init__(self, pseudo_candidates: bool = False) -> None:
        self.pseudo_candidates = pseudo_candidates


class Pseudocosts(_Vector):
    """Yields each variable's pseudocost score: finite on the action set, NaN elsewhere."""

    _name = "Pseudocosts"
