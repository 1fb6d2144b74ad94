"""Endless iterators over random models, with Ecole's parameters and distributions.

After `generator.seed(N)` the models are, in order, those that `branchwork generate FAMILY --seed N` writes.
"""

import enum
from dataclasses import asdict, dataclass
from typing import ClassVar

from branchwork import _seeds, _settings
from branchwork._episode import Episode
from branchwork._session import connect
from branchwork.scip import Model
from branchwork.v1 import solver_pb2 as pb

__all__ = [
    "CapacitatedFacilityLocationGenerator",
    "CombinatorialAuctionGenerator",
    "IndependentSetGenerator",
    "SetCoverGenerator",
]


@dataclass(eq=False)
class _Generator:
    """The fields of a subclass are the family's parameters. `next` raises ValueError if they are out of range."""

    _family: ClassVar[str]

    def __post_init__(self) -> None:
        self.seed(_seeds.spawn())

    def seed(self, seed: int) -> None:
        """Go to the beginning of this seed's sequence."""
        self._seed, self._index = _seeds.checked(seed), 0

    def __iter__(self) -> "_Generator":
        return self

    def __next__(self) -> Model:
        options = {}
        for name, value in asdict(self).items():
            if name.endswith("_interval"):
                options[name + "_min"], options[name + "_max"] = value
            else:
                options[name] = value
        source = pb.Generated(
            family=self._family, options=_settings.encode(options), seed=self._seed, index=self._index
        )
        self._index += 1
        return Model(Episode.load(connect(), pb.Load(generated=source)))


@dataclass(eq=False)
class SetCoverGenerator(_Generator):
    """Weighted set cover."""

    _family = "setcover"

    n_rows: int = 500
    n_cols: int = 1000
    density: float = 0.05
    max_coef: int = 100


@dataclass(eq=False)
class CombinatorialAuctionGenerator(_Generator):
    """Winner determination with arbitrary relationships between items."""

    _family = "cauctions"

    n_items: int = 100
    n_bids: int = 500
    min_value: float = 1
    max_value: float = 100
    value_deviation: float = 0.5
    add_item_prob: float = 0.65
    max_n_sub_bids: int = 5
    additivity: float = 0.2
    budget_factor: float = 1.5
    resale_factor: float = 0.5
    integers: bool = False


@dataclass(eq=False)
class CapacitatedFacilityLocationGenerator(_Generator):
    """Capacitated facility location. Intervals hold integers and leave out their upper end."""

    _family = "facilities"

    n_customers: int = 100
    n_facilities: int = 100
    continuous_assignment: bool = True
    ratio: float = 5.0
    demand_interval: tuple[int, int] = (5, 36)
    capacity_interval: tuple[int, int] = (10, 161)
    fixed_cost_cste_interval: tuple[int, int] = (0, 91)
    fixed_cost_scale_interval: tuple[int, int] = (100, 111)


@dataclass(eq=False)
class IndependentSetGenerator(_Generator):
    """Maximum independent set in a random graph, with clique inequalities."""

    _family = "indset"

    class GraphType(str, enum.Enum):
        barabasi_albert = "barabasi_albert"
        erdos_renyi = "erdos_renyi"

    n_nodes: int = 500
    graph_type: str = "barabasi_albert"
    edge_probability: float = 0.25
    affinity: int = 4
