"""The only work that the network does per edge: Σₖ ReLU(own[r] + sent[sₖ] + eₖ·slope) over each receiver's edges.

In plain torch that writes and reads several tensors of 64 values an edge, which on a CPU takes most of the time of
training. There, two compiled loops compute the sum and its gradient without storing anything per edge.
"""

from typing import Any

import numba
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from branchwork.learning.graph import Edges

WIDTH = 64

_Array = NDArray[Any]


def preactivations(own: Tensor, sent: Tensor, slope: Tensor, edges: Edges) -> Tensor:
    """The argument of each edge's ReLU."""
    ends = own.index_select(0, edges.receivers) + sent.index_select(0, edges.senders)
    return torch.addr(ends, edges.values, slope)


def plain_sum(own: Tensor, sent: Tensor, slope: Tensor, edges: Edges) -> Tensor:
    """The sum on any device."""
    return torch.zeros_like(own).index_add_(0, edges.receivers, preactivations(own, sent, slope, edges).relu_())


def message_sum(own: Tensor, sent: Tensor, slope: Tensor, edges: Edges) -> Tensor:
    """The sum by the fastest means. It has no gradient with respect to the edges' values."""
    if not own.is_cpu:
        return plain_sum(own, sent, slope, edges)
    for index, nodes in (edges.receivers, own), (edges.senders, sent):  # the loops check no bounds
        if len(index) != len(edges.values) or (len(index) and index.numpy().view(np.uint32).max() >= len(nodes)):
            raise IndexError("an edge has an end outside the graph")
    total: Tensor = _FusedSum.apply(own, sent, slope, *edges)  # type: ignore[no-untyped-call]
    return total


class _FusedSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        ctx.save_for_backward(*inputs)
        total = inputs[0].new_zeros(inputs[0].shape)
        _add_messages(*_flat(*inputs, total))
        return total

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        inputs = ctx.saved_tensors
        gradients = [tensor.new_zeros(tensor.shape) for tensor in inputs[:3]]
        _add_gradients(*_flat(*inputs, *outer, *gradients))
        return *gradients, None, None, None


def _flat(*tensors: Tensor) -> list[_Array]:
    return [tensor.detach().contiguous().view(-1).numpy() for tensor in tensors]


# Unsigned offsets spare the loops the test for a negative index, which would keep them from running on whole vectors.


@numba.njit(nogil=True)
def _add_messages(
    own: _Array, sent: _Array, slope: _Array, receivers: _Array, senders: _Array, values: _Array, total: _Array
) -> None:
    width, zero = np.uint64(WIDTH), np.float32(0)
    for k in range(len(values)):
        r, s, value = np.uint64(receivers[k]) * width, np.uint64(senders[k]) * width, values[k]
        for f in range(width):
            x = own[r + f] + sent[s + f] + value * slope[f]
            total[r + f] += x if x > zero else zero


@numba.njit(nogil=True)
def _add_gradients(
    own: _Array,
    sent: _Array,
    slope: _Array,
    receivers: _Array,
    senders: _Array,
    values: _Array,
    outer: _Array,
    by_own: _Array,
    by_sent: _Array,
    by_slope: _Array,
) -> None:
    width, zero = np.uint64(WIDTH), np.float32(0)
    for k in range(len(values)):
        r, s, value = np.uint64(receivers[k]) * width, np.uint64(senders[k]) * width, values[k]
        for f in range(width):
            passed = outer[r + f]
            passed = passed if own[r + f] + sent[s + f] + value * slope[f] > zero else zero
            by_own[r + f] += passed
            by_sent[s + f] += passed
            by_slope[f] += value * passed
