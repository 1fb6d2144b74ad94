"""The graph network of Gasse et al. (2019), with the normalisation that they fit before training and then freeze.

Rows and variables are standardised and embedded by two dense layers. A half-convolution then updates the rows from the
variables, and another the candidates from the rows. For a receiver with state h, senders with states hₖ and
standardised edge values eₖ:

    m  = post·Σₖ message(ReLU(pre·(receiver(h) + sender(hₖ) + edge(eₖ))))
    h' = ReLU(second(ReLU(first(m, h))))

A head of two layers gives each candidate's score. The names of the parameters are those of the policy file.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from branchwork.learning.graph import Edges, Graph
from branchwork.learning.messages import WIDTH, message_sum, preactivations
from branchwork.observation import NodeBipartiteObs

_CONSTANT = 1e-4  # a feature whose deviation is below this share of its mean differs by rounding alone
_EDGES_TO_FIT = 100_000


class _Standardize(nn.Module):
    shift: Tensor
    scale: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("shift", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.shift).mul_(self.scale)

    def fit(self, x: Tensor) -> Tensor:
        """Returns which features vary."""
        deviation, mean = torch.std_mean(x.double(), dim=0, correction=0)
        varies = deviation > _CONSTANT * mean.abs()
        self.shift.copy_(mean)
        self.scale.copy_(torch.where(varies, 1 / deviation, 1))
        return varies


class _Scale(nn.Module):
    scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(1))

    def fit(self, x: Tensor) -> None:
        deviation = x.std(correction=0)
        self.scale.copy_(torch.where(deviation > 0, 1 / deviation, 1))


class _Embedding(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.standardize = _Standardize(features)
        self.first, self.second = nn.Linear(features, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, features: Tensor, fit: bool) -> Tensor:
        if fit:
            # A feature that never varies gets no gradient, so random weights would stay and disturb any problem or
            # solver in which it does vary.
            self.first.weight.mul_(self.standardize.fit(features))
        state: Tensor = self.second(self.first(self.standardize(features)).relu_()).relu_()
        return state


class _HalfConvolution(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.receiver, self.sender = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)
        self.edge = nn.Linear(1, WIDTH, bias=False)
        self.pre, self.message, self.post = _Scale(), nn.Linear(WIDTH, WIDTH), _Scale()
        self.first, self.second = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, state: Tensor, senders: Tensor, edges: Edges, fit: bool) -> Tensor:
        slope = self.edge.weight.squeeze(1)
        if fit:
            some = Edges(*(part[:: len(part) // _EDGES_TO_FIT + 1] for part in edges))
            self.pre.fit(preactivations(self.receiver(state), self.sender(senders), slope, some))
        pre = self.pre.scale
        own = linear(state, pre * self.receiver.weight, pre * self.receiver.bias)
        total = message_sum(own, linear(senders, pre * self.sender.weight), pre * slope, edges)
        degree = torch.bincount(edges.receivers, minlength=len(state)).to(state.dtype)
        if fit:
            self.post.fit(linear(total, self.message.weight).addr_(degree, self.message.bias))

        # `message` is affine, so it commutes with the sum and merges into `first`. Its bias counts once for each edge.
        from_message, from_state = self.first.weight.split(WIDTH, dim=1)  # type: ignore[no-untyped-call]
        from_message = self.post.scale * from_message
        hidden = linear(state, from_state, self.first.bias).addmm_(total, (from_message @ self.message.weight).T)
        hidden.addmm_(degree.unsqueeze(1), (from_message @ self.message.bias).unsqueeze(0))
        updated: Tensor = self.second(hidden.relu_()).relu_()
        return updated


class GraphNetwork(nn.Module):
    """Rates branching candidates; more is better. Call `fit_normalization` before training a new one."""

    def __init__(self) -> None:
        super().__init__()
        self.variables = _Embedding(len(NodeBipartiteObs.VariableFeatures))
        self.rows = _Embedding(len(NodeBipartiteObs.RowFeatures))
        self.edges = _Standardize(1)
        self.to_rows, self.to_variables = _HalfConvolution(), _HalfConvolution()
        self.head, self.score = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1, bias=False)
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.orthogonal_(layer.weight)
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)

    def forward(self, graph: Graph) -> Tensor:
        """The score of each of the graph's candidates."""
        return self._rate(graph, fit=False)

    def fit_normalization(self, graph: Graph) -> None:
        """Sets each normalisation, first to last, from the values that reach it in this graph of many samples."""
        with torch.no_grad():
            varies = self.edges.fit(graph.edges.values.unsqueeze(1))
            for convolution in self.to_rows, self.to_variables:
                convolution.edge.weight.mul_(varies)
            self._rate(graph, fit=True)

    def _rate(self, graph: Graph, fit: bool) -> Tensor:
        graph = graph._replace(edges=graph.edges._replace(values=self.edges(graph.edges.values)))
        variables = self.variables(graph.variables, fit)
        rows = self.to_rows(self.rows(graph.rows, fit), variables, graph.edges, fit)
        # Embedding the few candidates again costs less than a gradient for all variables that is nearly all zeros.
        candidates = self.variables(graph.variables[graph.candidates], False)
        candidates = self.to_variables(candidates, rows, graph.candidate_edges(), fit)
        scores: Tensor = self.score(self.head(candidates).relu_())
        return scores.squeeze(1)
