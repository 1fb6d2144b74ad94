"""The graph between variables and rows."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike, NDArray

from branchwork._arrays import coo_matrix
from branchwork.observation import NodeBipartiteObs
from branchwork.plot import _canvas
from branchwork.plot._canvas import GREEN, GREY, PALE, RED

# Beyond these, lines merge into a blot.
_LINKED_NODES, _LINKED_EDGES = 50, 300


class _Group(NamedTuple):
    label: str
    members: NDArray[np.bool_]
    colour: str


def bipartite(observation: Any, action_set: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """A bipartite observation: as nodes and links if it is small, and otherwise as its matrix.

    The candidates of `action_set` stand out. So do a node LP's tight rows and its variables that are not zero.
    """
    edges = getattr(observation, "edge_features", None)
    if not isinstance(edges, coo_matrix):
        raise TypeError(f"{type(observation).__name__} is no bipartite observation")
    m, n = edges.shape
    candidate = np.zeros(n, bool)
    candidate[np.asarray([] if action_set is None else action_set, np.int64)] = True
    variables = [_Group("candidates", candidate, RED), _Group("variables", ~candidate, GREY)]
    rows = [_Group("rows", np.ones(m, bool), GREY)]
    if isinstance(observation, NodeBipartiteObs):
        used = observation.variable_features[:, NodeBipartiteObs.VariableFeatures.solution_value] != 0
        tight = observation.row_features[:, NodeBipartiteObs.RowFeatures.is_tight] != 0
        variables[1:] = _Group("nonzero", used & ~candidate, GREEN), _Group("at zero", ~used & ~candidate, GREY)
        rows = [_Group("tight rows", tight, "black"), _Group("slack rows", ~tight, PALE)]
    variables, rows = ([group for group in groups if group.members.any()] for groups in (variables, rows))

    linked = max(m, n) <= _LINKED_NODES and edges.nnz <= _LINKED_EDGES
    size = (max(6.5, 2.5 + 0.24 * max(m, n)), 4) if linked else (11, 6)
    ax = _canvas.canvas(ax, f"{n:,} variables, {m:,} rows, {edges.nnz:,} edges", *size)
    (_draw_links if linked else _draw_matrix)(ax, edges, variables, rows)
    return ax


def _draw_links(ax: Axes, edges: coo_matrix, variables: list[_Group], rows: list[_Group]) -> None:
    m, n = edges.shape
    row_x, variable_x = (np.arange(m) + 0.5) / max(m, 1), (np.arange(n) + 0.5) / max(n, 1)
    for _, members, colour in reversed(variables):  # a link has its variable's colour, and the candidates' lie on top
        lines = [[(row_x[i], 0), (variable_x[j], 1)] for i, j in edges.indices.T[members[edges.indices[1]]]]
        width, opacity = (0.6, 0.4) if colour == GREY else (1.1, 0.8)
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=width, alpha=opacity, zorder=1))
    for groups, x, y, marker in ((variables, variable_x, 1, "o"), (rows, row_x, 0, "s")):
        for label, members, colour in groups:
            ax.scatter(x[members], np.full(members.sum(), y), 80, colour, marker=marker, label=label)
        for k, place in enumerate(x):
            ax.annotate(str(k), (place, y), (0, 9 if y else -15), textcoords="offset points", ha="center", fontsize=8)
    ax.set(xlim=(-0.01, 1.01), ylim=(-0.15, 1.15), xticks=[])
    ax.set_yticks([0, 1], ["rows", "variables"])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    _canvas.legend(ax)


def _draw_matrix(ax: Axes, edges: coo_matrix, variables: list[_Group], rows: list[_Group]) -> None:
    """Rows and columns are sorted by group, which gathers the block that decides the LP in the top left corner."""
    m, n = edges.shape
    y, x = _sorted_places(rows)[edges.indices[0]], _sorted_places(variables)[edges.indices[1]]
    area = np.clip(40000 / max(edges.nnz, 1), 1, 12)
    for label, members, colour in variables:
        chosen = members[edges.indices[1]]
        ax.scatter(x[chosen], y[chosen], area, colour, marker="s", linewidths=0, label=f"{label} ({members.sum():,})")
    first = 0
    for label, members, _ in rows:
        count = int(members.sum())
        if first:
            ax.axhline(first - 0.5, color="black", linewidth=0.8)
        place = {"transform": ax.get_yaxis_transform(), "va": "center", "rotation": -90}
        ax.text(1.005, first + count / 2, f"{label} ({count:,})", **place)  # type: ignore[arg-type]
        first += count
    ax.set(
        xlim=(-0.5 - n / 200, n),
        ylim=(max(m, 1), -0.5 - m / 200),
        xlabel="variables, by group",
        ylabel="rows, by group",
    )
    for handle in _canvas.legend(ax, borderaxespad=2).legend_handles:
        handle.set_sizes([60])


def _sorted_places(groups: list[_Group]) -> NDArray[np.int64]:
    order = [k for group in groups for k in np.flatnonzero(group.members)]
    return np.argsort(order)
