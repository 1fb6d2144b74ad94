"""The branching samples of dumps as a torch dataset."""

import bisect
import copy
import os
from collections.abc import Sequence
from itertools import accumulate, pairwise
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from branchwork.dataset import Dataset
from branchwork.learning.graph import Graph


class Batch(NamedTuple):
    """One or more samples. `Batch.join` is the `collate_fn` of a DataLoader."""

    graph: Graph
    expert: Tensor
    """The expert's scores, samples by candidates, padded with -inf."""

    @classmethod
    def join(cls, batches: Sequence["Batch"]) -> "Batch":
        expert = pad_sequence([row for b in batches for row in b.expert], batch_first=True, padding_value=-np.inf)
        return cls(Graph.join([b.graph for b in batches]), expert)

    def to(self, device: torch.device | str) -> "Batch":
        return Batch(self.graph.to(device), self.expert.to(device))

    def pad(self, scores: Tensor) -> Tensor:
        """Lays the network's scores out like `expert`."""
        return scores.new_full(self.expert.shape, -np.inf).masked_scatter(self.expert > -np.inf, scores)


class Samples(torch.utils.data.Dataset[Batch]):
    """Random access to one or more dumps that hold NodeBipartite observations and an expert's scores."""

    def __init__(self, *directories: str | os.PathLike[str]) -> None:
        self.dumps = [Dataset(directory) for directory in directories]
        self._starts = [0, *accumulate(map(len, self.dumps))]
        self.indices = np.arange(self._starts[-1])
        """Each sample's number, counting through the dumps in turn."""
        self._kept: dict[int, Batch] = {}

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Batch:
        number = int(self.indices[index])
        return self._kept.get(number) or self._decode(number)

    def split(self, *shares: float, seed: int = 0) -> list["Samples"]:
        """Divides the samples in about these proportions, so that no instance is in two parts."""
        if min(shares) < 0 or not sum(shares) > 0:
            raise ValueError(f"shares must be nonnegative and not all zero, not {shares}")
        _, instance, sizes = np.unique(self._instances(), return_inverse=True, return_counts=True)
        # With the instances laid end to end in random order, each goes to the part that holds its middle.
        order = np.random.default_rng(seed).permutation(len(sizes))
        middles = np.empty(len(sizes))
        middles[order] = np.cumsum(sizes[order]) - sizes[order] / 2
        owner = np.searchsorted(np.cumsum(shares) / sum(shares) * len(self), middles)[instance]
        return [self._part(owner == k) for k in range(len(shares))]

    def by_dump(self) -> list["Samples"]:
        """The samples that come from each of the dumps."""
        return [self._part((start <= self.indices) & (self.indices < end)) for start, end in pairwise(self._starts)]

    def keep(self, max_bytes: float) -> None:
        """Decodes samples into memory, as many as fit, for this object and its parts. That is much faster than
        reading compressed files in random order. Successive samples share their edges where those are equal."""
        edges = None
        for number in tqdm(self.indices.tolist(), "reading", unit=" samples", leave=False, disable=None):
            graph, expert = self._decode(number)
            if edges is None or not all(map(torch.equal, edges, graph.edges)):
                edges = graph.edges
                max_bytes -= sum(part.nbytes for part in edges)
            max_bytes -= sum(part.nbytes for part in (graph.variables, graph.rows, graph.candidates, expert))
            if max_bytes < 0:
                return
            self._kept[number] = Batch(graph._replace(edges=edges), expert)

    def _part(self, chosen: NDArray[np.bool_]) -> "Samples":
        part = copy.copy(self)
        part.indices = self.indices[chosen]
        return part

    def _instances(self) -> NDArray[np.intp]:
        """A number for each sample's instance. Dumps that share an instance give it the same name."""
        episodes = [e for dump in self.dumps for e in dump.episodes(["instance", "samples"]).to_pylist()]
        _, numbers = np.unique([e["instance"] for e in episodes], return_inverse=True)
        return numbers.repeat([e["samples"] for e in episodes])[self.indices]

    def _decode(self, number: int) -> Batch:
        k = bisect.bisect_right(self._starts, number) - 1
        dump, number = self.dumps[k], number - self._starts[k]
        sample = dump[number]
        if "edge_features" not in sample.observation or sample.scores is None or not len(sample.scores):
            raise ValueError(f"{dump.directory}: sample {number} lacks a NodeBipartite or an expert's scores")
        graph = Graph.of(SimpleNamespace(**sample.observation), sample.action_set)
        return Batch(graph, torch.tensor(sample.scores).float().nan_to_num_().unsqueeze(0))
