"""How well the network's scores follow the expert's."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from branchwork.learning.network import GraphNetwork
from branchwork.learning.samples import Batch, Samples

RANKS = (1, 3, 5, 10)

_TIE = 1e-6  # scores this close to the best, relatively, differ by the LP's rounding alone


class Metrics(NamedTuple):
    """Means over samples."""

    loss: float
    """Cross-entropy against the expert's choice, which is shared equally among tied candidates."""
    accuracy: dict[int, float]
    """For each k, the share of samples in which one of the network's first k candidates has the expert's best score."""
    chance: float
    """The accuracy at 1 of a random choice."""

    def __str__(self) -> str:
        ranks, shares = "/".join(map(str, self.accuracy)), "/".join(f"{100 * a:.1f}" for a in self.accuracy.values())
        return f"loss {self.loss:.4f}, accuracy@{ranks} {shares}% (chance {100 * self.chance:.1f}%)"


def _best(expert: Tensor) -> Tensor:
    top = expert.amax(1, keepdim=True)
    return expert >= top - _TIE * top.abs()


def cross_entropy(scores: Tensor, expert: Tensor, temperature: float = 0) -> Tensor:
    """Each sample's loss, from padded scores.

    The target gives a candidate the weight (its score / the best score)^(1/temperature), so that near misses count for
    something. At temperature 0, and among scores that are not positive, only the best have weight.
    """
    weights = _best(expert).to(scores.dtype)
    if temperature > 0:
        weights = torch.where(expert > 0, (expert / expert.amax(1, keepdim=True)) ** (1 / temperature), weights)
    surprise = -scores.log_softmax(1).masked_fill(weights == 0, 0)
    return (weights * surprise).sum(1) / weights.sum(1)


def summarize(rated: Iterable[tuple[Tensor, Tensor]]) -> Metrics:
    """From batches of padded scores, the network's and the expert's."""
    rows = []
    for scores, expert in rated:
        best = _best(expert)
        ranked = best.gather(1, scores.argsort(dim=1, descending=True, stable=True))
        hits = [ranked[:, :k].any(1) for k in RANKS]
        rows.append(torch.stack([cross_entropy(scores, expert), best.sum(1) / expert.isfinite().sum(1), *hits], 1))
    if not rows:
        raise ValueError("there are no samples to measure")
    loss, chance, *accuracy = torch.cat(rows).mean(0).tolist()
    return Metrics(loss, dict(zip(RANKS, accuracy, strict=True)), chance)


def measure(network: GraphNetwork, samples: Samples, batch_size: int = 32) -> Metrics:
    """Rates the samples on the network's device."""
    device = network.score.weight.device
    batches = (batch.to(device) for batch in DataLoader(samples, batch_size, collate_fn=Batch.join))
    with torch.no_grad():
        return summarize((batch.pad(network(batch.graph)), batch.expert) for batch in batches)
