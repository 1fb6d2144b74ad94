"""The registered environments. docs/gymnasium.md has their observations as tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from branchwork import environment, observation, reward
from branchwork._errors import Error
from branchwork._sources import Instances
from branchwork.gym._base import Env, Offer, Source, Step, at_least
from branchwork.gym._layout import Field, Layout
from branchwork.observation import CutFeaturesObs, NodeBipartiteObs, NodeFeaturesObs

_DEFAULT_FAMILY = "cauctions"


class Branching(Env):
    """Action j branches on variable j, which is row j of `variable_features`. The reward is minus the nodes.

    Args:
        instances: a family's name, a file, a folder, a model, a list of files or models, or a generator.
        padded: give every array a fixed shape.
        max_actions: the most variables; by default the columns of the largest instance.
        max_rows, max_edges: the padded view's room; by default twice the largest instance's rows and nonzeros.
        core_kwargs: for `branchwork.environment.Branching`, such as `reward_function`, `params` and `server`.
    """

    def __init__(
        self,
        instances: Instances = _DEFAULT_FAMILY,
        *,
        padded: bool = False,
        max_actions: int | None = None,
        max_rows: int | None = None,
        max_edges: int | None = None,
        render_mode: None = None,
        **core_kwargs: Any,
    ) -> None:
        if not padded and (max_rows, max_edges) != (None, None):
            raise TypeError("max_rows and max_edges need padded=True")
        core_kwargs = {"reward_function": -reward.NNodes()} | core_kwargs
        core = environment.Branching(observation.NodeBipartite(), **core_kwargs)
        source = Source(instances)
        unknown = max_actions is None or (padded and None in (max_rows, max_edges))
        rows, columns, nonzeros = source.largest(core.server) if unknown else (0, 0, 0)
        self._variables = at_least(1, "max_actions", columns if max_actions is None else max_actions)
        self._rows = at_least(0, "max_rows", 2 * rows if max_rows is None else max_rows)
        self._edges = at_least(0, "max_edges", 2 * nonzeros if max_edges is None else max_edges)
        self._padded = padded
        fields = {
            "variable_features": Field("variables", len(NodeBipartiteObs.VariableFeatures)),
            "row_features": Field("rows", len(NodeBipartiteObs.RowFeatures)),
            "edge_indices": Field("edges", 2, np.int64),
            "edge_features": Field("edges", 1),
        }
        capacity = {"variables": self._variables, "rows": self._rows, "edges": self._edges}
        super().__init__(core, source, Layout(fields, self._variables, capacity if padded else None), render_mode)

    def _offer(self, observation: NodeBipartiteObs, action_set: NDArray[np.int64]) -> Offer:
        if (variables := len(observation.variable_features)) > self._variables:
            raise Error(f"the instance has {variables} variables, and max_actions is {self._variables}")
        edges, rows = observation.edge_features, len(observation.row_features)
        kept_rows, kept_edges = rows, edges.nnz
        if self._padded:  # Edges are sorted by row, and cuts are the last rows. A row stays only with all its edges.
            kept_rows = min(rows, self._rows)
            if 0 < self._edges < edges.nnz:
                kept_rows = min(kept_rows, int(edges.indices[0, self._edges]))
            kept_edges = int(edges.indices[0].searchsorted(kept_rows))
        arrays = {
            "variable_features": observation.variable_features,
            "row_features": observation.row_features[:kept_rows],
            "edge_indices": edges.indices.T[:kept_edges],
            "edge_features": edges.values[:kept_edges, None],
        }
        return Offer(arrays, action_set, rows - kept_rows)  # type: ignore[arg-type]

    def _play(self, action: int) -> Step:
        return self._report(self.core.step(action))


class NodeSelection(Env):
    """Action k solves the open node in row k of `node_features`. The reward is minus the nodes.

    Of more than `max_actions` open nodes, half the places go to the newest and the rest to the best bounds. The other
    arguments are those of `Branching`.
    """

    def __init__(
        self,
        instances: Instances = _DEFAULT_FAMILY,
        *,
        padded: bool = False,
        max_actions: int = 256,
        render_mode: None = None,
        **core_kwargs: Any,
    ) -> None:
        core_kwargs = {"reward_function": -reward.NNodes()} | core_kwargs
        core = environment.NodeSelection(observation.NodeFeatures(), **core_kwargs)
        self._places, self._ids = at_least(1, "max_actions", max_actions), np.zeros(0, np.int64)
        fields = {
            "node_ids": Field("nodes", 1, np.int64),
            "node_features": Field("nodes", len(NodeFeaturesObs.Features), np.float64),
            "search_features": Field(None, len(NodeFeaturesObs.SearchFeatures), np.float64),
        }
        layout = Layout(fields, max_actions, {"nodes": max_actions} if padded else None)
        super().__init__(core, Source(instances), layout, render_mode)

    def _offer(self, observation: NodeFeaturesObs, action_set: NDArray[np.int64]) -> Offer:
        rank = observation.features[:, NodeFeaturesObs.Features.bound].copy()
        rank[max(len(rank) - self._places // 2, 0) :] = -np.inf
        shown = _lowest(rank, self._places)
        self._ids = action_set[shown]
        arrays: dict[str, NDArray[Any]] = {
            "node_ids": action_set[shown, None],
            "node_features": observation.features[shown],
            "search_features": observation.search_features,
        }
        return Offer(arrays, np.arange(len(shown)), len(action_set) - len(shown))

    def _play(self, action: int) -> Step:
        return self._report(self.core.step(self._ids[action]))


class CutSelection(Env):
    """Action k takes the cut in row k of `cut_features`, and the last action ends the round.

    The LP then gets the cuts in the order taken. A round also ends when no cut is left. Of more than `max_actions` - 1
    candidates, those with the best efficacy are offered. The reward is minus the work, in millions of units. The other
    arguments are those of `Branching`.
    """

    def __init__(
        self,
        instances: Instances = _DEFAULT_FAMILY,
        *,
        padded: bool = False,
        max_actions: int = 256,
        render_mode: None = None,
        **core_kwargs: Any,
    ) -> None:
        core_kwargs = {"reward_function": -reward.Work() / 1e6} | core_kwargs
        core = environment.CutSelection(observation.CutFeatures(), **core_kwargs)
        self._end_round = at_least(2, "max_actions", max_actions) - 1
        fields = {
            "cut_features": Field("cuts", len(CutFeaturesObs.CutFeatures)),
            "cut_order": Field("cuts", 1, np.int64),
            "lp_features": Field(None, len(CutFeaturesObs.LpFeatures)),
        }
        layout = Layout(fields, max_actions, {"cuts": self._end_round} if padded else None)
        super().__init__(core, Source(instances), layout, render_mode)

    def _offer(self, observation: CutFeaturesObs, action_set: NDArray[np.int64]) -> Offer:
        self._round, self._taken = observation, list[int]()
        self._shown = _lowest(-observation.cut_features[:, CutFeaturesObs.CutFeatures.efficacy], self._end_round)
        return self._rest_of_round()

    def _rest_of_round(self) -> Offer:
        order = np.zeros((len(self._shown), 1), np.int64)
        order[self._taken, 0] = np.arange(1, len(self._taken) + 1)
        arrays: dict[str, NDArray[Any]] = {
            "cut_features": self._round.cut_features[self._shown],
            "cut_order": order,
            "lp_features": self._round.lp_features.copy(),
        }
        legal = np.append(np.flatnonzero(order == 0), self._end_round)
        return Offer(arrays, legal, len(self._round.cut_features) - len(self._shown))

    def _play(self, action: int) -> Step:
        if action != self._end_round:
            self._taken.append(action)
            if len(self._taken) < len(self._shown):
                return self._present(self._rest_of_round(), 0.0)
        return self._report(self.core.step(self._shown[self._taken]))


def _lowest(values: NDArray[Any], count: int) -> NDArray[np.int64]:
    """The ascending positions of the lowest values. Ties go to the first."""
    return np.sort(values.argsort(kind="stable")[:count])
