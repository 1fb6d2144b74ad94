"""The runs of an evaluation, and what papers make of them."""

import csv
import itertools
import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from branchwork import _display
from branchwork.evaluation._players import Run

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

_SHIFTS = {"total_seconds": 1.0, "work": 1e9, "fair_nodes": 10.0}  # 1e9 units are about a second
_RESAMPLES = 2000
_HEADER = ("policy", "total seconds", "work (millions)", "fair nodes", "wins", "solved")


def shifted_geometric_mean(values: ArrayLike, shift: float) -> float:
    """exp(mean(ln(value + shift))) - shift."""
    return float(np.exp(np.log(np.asarray(values, float) + shift).mean()) - shift)


class Estimate(NamedTuple):
    """A shifted geometric mean and its confidence interval. What the runs do not determine is NaN."""

    mean: float
    low: float
    high: float


class Row(NamedTuple):
    """One policy's line of the table. Time is over all runs; work and nodes are over those that all policies solved."""

    policy: str
    total_seconds: Estimate
    work: Estimate
    fair_nodes: Estimate
    wins: int
    solved: int
    runs: int


class Results:
    """A run for each policy, instance and seed. It prints as the table, and so does a notebook show it."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self.runs = list(runs)
        self.policies = list(dict.fromkeys(run.policy for run in self.runs))
        self.instances = list(dict.fromkeys(run.instance for run in self.runs))
        self.seeds = list(dict.fromkeys(run.seed for run in self.runs))
        self._by_key = {run[:3]: run for run in self.runs}
        if not 0 < len(self.runs) == len(self._by_key) == len(self.policies) * len(self.instances) * len(self.seeds):
            raise ValueError("results need exactly one run for each policy, instance and seed")

    def _cube(self, field: str) -> NDArray[Any]:
        """By policy, instance and seed."""
        keys = itertools.product(self.policies, self.instances, self.seeds)
        values = np.array([getattr(self._by_key[key], field) for key in keys])
        return values.reshape(len(self.policies), len(self.instances), len(self.seeds))

    def _cost(self, measure: str) -> NDArray[np.float64]:
        """Infinite where a run did not solve."""
        return np.where(self._cube("solved"), self._cube(measure), np.inf)

    def summary(self, shifts: Mapping[str, float] | None = None, confidence: float = 0.95) -> list[Row]:
        """The table. A win is the least total time of those that solved, and a tie is one for each.

        Args:
            shifts: by default 1 for "total_seconds", 1e9 for "work" and 10 for "fair_nodes".
            confidence: of the intervals, which come from resampling the instances, each with all its seeds.
        """
        shifts = _SHIFTS | dict(shifts or {})
        if shifts.keys() != _SHIFTS.keys() or not all(shift >= 0 for shift in shifts.values()):
            raise ValueError(f"shifts are for {', '.join(_SHIFTS)} and not negative, unlike {shifts}")
        if not 0 < confidence < 1:
            raise ValueError(f"confidence must be between 0 and 1, not {confidence}")
        solved, seconds = self._cube("solved"), self._cost("total_seconds")
        wins, common = solved & (seconds == seconds.min(0)), solved.all(0)
        counted: dict[str, Any] = {"total_seconds": np.ones_like(common), "work": common, "fair_nodes": common}
        means = [[_estimate(runs, counted[m], shifts[m], confidence) for runs in self._cube(m)] for m in _SHIFTS]
        return [
            Row(policy, time, work, nodes, int(won.sum()), int(ended.sum()), ended.size)
            for policy, time, work, nodes, won, ended in zip(self.policies, *means, wins, solved, strict=True)
        ]

    def profile(self, measure: str = "total_seconds") -> dict[str, NDArray[np.float64]]:
        """For each policy, its runs' ascending ratios to the best policy's measure. Unsolved runs have infinity."""
        if measure not in _SHIFTS:
            raise ValueError(f"the measures are {', '.join(_SHIFTS)}, not {measure!r}")
        cost = self._cost(measure).reshape(len(self.policies), -1)
        if measure != "total_seconds":
            cost = cost.clip(min=1)  # presolve may leave no node
        ratios = np.divide(cost, cost.min(0), out=np.full_like(cost, np.inf), where=np.isfinite(cost))
        return dict(zip(self.policies, np.sort(ratios), strict=True))

    def plot_profile(self, measure: str = "total_seconds", ax: "Axes | None" = None) -> "Axes":
        """Dolan and Moré's performance profile: the share of runs within each factor of the best policy."""
        from branchwork.plot._profile import profile

        return profile(self.profile(measure), measure.replace("_", " "), ax)

    def to_frame(self) -> "pandas.DataFrame":
        """The runs, one a row."""
        import pandas

        return pandas.DataFrame(self.runs)

    def summary_frame(self, shifts: Mapping[str, float] | None = None, confidence: float = 0.95) -> "pandas.DataFrame":
        """`summary` by policy, with the intervals in columns that end in _low and _high."""
        import pandas

        records = [row._asdict() for row in self.summary(shifts, confidence)]
        for record, measure in itertools.product(records, _SHIFTS):
            record[measure], record[f"{measure}_low"], record[f"{measure}_high"] = record[measure]
        return pandas.DataFrame(records).set_index("policy")

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write the runs, one a line."""
        with open(path, "w", newline="", encoding="utf-8", errors="surrogateescape") as file:
            csv.writer(file).writerows([Run._fields, *self.runs])

    def _cells(self) -> list[tuple[str, ...]]:
        return [
            (
                r.policy,
                _show(r.total_seconds),
                _show(r.work, 1e6),
                _show(r.fair_nodes),
                str(r.wins),
                f"{r.solved}/{r.runs}",
            )
            for r in self.summary()
        ]

    def _caption(self) -> str:
        solved = self._cube("solved").all(0)
        return (
            f"{len(self.instances)} instances × {len(self.seeds)} seeds. Shifted geometric means [95% intervals]; "
            f"work and nodes over the {solved.sum()} runs that all solved."
        )

    def __repr__(self) -> str:
        lines = [_HEADER, *self._cells()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = ([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])] for line in lines)
        return "\n".join([*map("   ".join, padded), self._caption()])

    def _repr_html_(self) -> str:
        return _display.table("", _HEADER, self._cells()) + f"<p>{self._caption()}</p>"


def _estimate(values: NDArray[Any], counted: NDArray[np.bool_], shift: float, confidence: float) -> Estimate:
    """A percentile bootstrap over instances. Seeds of one instance are not independent, so they stay together."""
    if not counted.any():
        return Estimate(math.nan, math.nan, math.nan)
    kept = counted.any(1)
    with np.errstate(divide="ignore"):  # without a shift, a zero makes the mean zero
        mean = shifted_geometric_mean(values[counted], shift)
        sums, sizes = np.log(np.where(counted, values + shift, 1)).sum(1)[kept], counted.sum(1)[kept]
    if len(sums) < 2:
        return Estimate(mean, math.nan, math.nan)
    draws = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    means = np.exp(sums[draws].sum(1) / sizes[draws].sum(1)) - shift
    low, high = np.quantile(means, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Estimate(mean, float(low), float(high))


def _show(estimate: Estimate, unit: float = 1) -> str:
    mean, low, high = (f"{v / unit:,.0f}" if v >= 100 * unit else f"{v / unit:#.3g}" for v in estimate)
    if math.isnan(estimate.mean):
        return "-"
    return mean if math.isnan(estimate.low) else f"{mean} [{low}, {high}]"
