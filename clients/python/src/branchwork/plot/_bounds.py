"""The bounds over time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from branchwork._errors import MarkovError
from branchwork.observation import BoundHistory
from branchwork.plot import _canvas

_CLOCKS = {
    "solver": ("solver_seconds", "seconds in the solver"),
    "total": ("total_seconds", "seconds, the agent's included"),
    "work": ("work", "work units"),
}
# In this first share of the time with both bounds, they are often far off, and may leave the picture.
_EARLY = 0.05


def bounds(subject: Any, ax: Axes | None = None, *, clock: str = "solver") -> Axes:
    """The primal and the dual bound of an environment or a model, over the clock "solver", "total" or "work"."""
    model = _canvas.started_model(subject)
    history, now = BoundHistory(clock).extract(model), model.statistics
    if history is None:
        raise MarkovError("there are no bounds before the solve")
    field, unit = _CLOCKS[clock]
    time = np.append(history.time, max(getattr(now, field), history.time.max(initial=0)))
    both = np.array([np.append(history.primal, now.primal_bound), np.append(history.dual, now.dual_bound)])
    both[~np.isfinite(both)] = np.nan

    gap = f", gap {now.gap:.2%}" if 0 < now.gap < np.inf else ""
    ax = _canvas.canvas(ax, f"{model.name}: {now.status}{gap}", 8.5, 4)
    ax.fill_between(time, both[0], both[1], step="post", color=_canvas.PALE, alpha=0.35, linewidth=0)
    for name, values, colour in zip(("primal", "dual"), both, (_canvas.RED, _canvas.BLUE), strict=True):
        last = "none" if np.isnan(values[-1]) else f"{values[-1]:.8g}"
        ax.step(time, values, where="post", color=colour, label=f"{name} bound: {last}")
    found = np.isfinite(both[0]) & (both[0] != np.append(np.nan, both[0, :-1]))
    ax.plot(time[found], both[0, found], "o", color=_canvas.RED, markersize=4, label="new solution")

    known = time[np.isfinite(both).all(0).argmax()]
    settled = both[:, time.searchsorted(known + _EARLY * (time[-1] - known), "right") - 1 :]
    settled = settled[np.isfinite(settled)]
    if settled.size and (span := np.ptp(settled)) > 0:
        ax.set_ylim(settled.min() - 0.1 * span, settled.max() + 0.1 * span)
    ax.set(xlabel=unit, ylabel=f"objective ({model.sense})")
    ax.set_xlim(left=0)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(alpha=0.3)
    _canvas.legend(ax)
    return ax
