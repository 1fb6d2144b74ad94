"""The network's input: NodeBipartite observations as tensors."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor


class Edges(NamedTuple):
    """Weighted edges in any order. The indices are int32."""

    receivers: Tensor
    senders: Tensor
    values: Tensor


class Graph(NamedTuple):
    """One observation, or several as one graph without edges between them."""

    variables: Tensor
    """Variables by features."""
    rows: Tensor
    """Inequalities by features."""
    edges: Edges
    """From variables to rows."""
    candidates: Tensor
    """The distinct variables to rate."""

    @classmethod
    def of(cls, observation: Any, action_set: ArrayLike) -> "Graph":
        """From a `NodeBipartiteObs`, ours or Ecole's. Ecole's NaN for a missing incumbent becomes our 0."""
        rows, variables = observation.edge_features.indices
        return cls(
            _tensor(observation.variable_features, np.float32).nan_to_num_(),
            _tensor(observation.row_features, np.float32),
            Edges(
                _tensor(rows, np.int32),
                _tensor(variables, np.int32),
                _tensor(observation.edge_features.values, np.float32),
            ),
            _tensor(action_set, np.int64),
        )

    @classmethod
    def join(cls, graphs: Sequence["Graph"]) -> "Graph":
        """The graphs side by side, in order."""
        variable_counts, row_counts = [len(g.variables) for g in graphs], [len(g.rows) for g in graphs]
        return cls(
            torch.cat([g.variables for g in graphs]),
            torch.cat([g.rows for g in graphs]),
            Edges(
                _renumbered([g.edges.receivers for g in graphs], row_counts),
                _renumbered([g.edges.senders for g in graphs], variable_counts),
                torch.cat([g.edges.values for g in graphs]),
            ),
            _renumbered([g.candidates for g in graphs], variable_counts),
        )

    def to(self, device: torch.device | str) -> "Graph":
        edges = Edges(*(part.to(device) for part in self.edges))
        return Graph(self.variables.to(device), self.rows.to(device), edges, self.candidates.to(device))

    def candidate_edges(self) -> Edges:
        """The edges from rows to candidates, which are numbered by their place in `candidates`."""
        rows, variables, values = self.edges
        place = variables.new_full((len(self.variables),), -1)
        place[self.candidates] = torch.arange(len(self.candidates), dtype=place.dtype, device=place.device)
        receivers = place.index_select(0, variables)
        kept = (receivers >= 0).nonzero().squeeze(1)
        return Edges(*(part.index_select(0, kept) for part in (receivers, rows, values)))


def _tensor(array: ArrayLike, dtype: type[np.generic]) -> Tensor:
    copy: NDArray[Any] = np.array(array, dtype=dtype, order="C")
    return torch.from_numpy(copy)


def _renumbered(indices: list[Tensor], counts: list[int]) -> Tensor:
    return torch.cat([part + first for part, first in zip(indices, accumulate(counts, initial=0), strict=False)])
