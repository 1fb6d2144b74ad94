"""The performance profile of an evaluation."""

import itertools
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter
from numpy.typing import NDArray

from branchwork.plot import _canvas
from branchwork.plot._canvas import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY


def profile(ratios: Mapping[str, NDArray[np.float64]], measure: str, ax: Axes | None) -> Axes:
    """`ratios` ascend."""
    ax = _canvas.canvas(ax, f"Performance profile: {measure}", 8, 4)
    end = 1.1 * max(r[np.isfinite(r)].max(initial=2) for r in ratios.values())
    colours = itertools.cycle((BLUE, RED, GREEN, ORANGE, PURPLE, SKY, GREY))
    lines = []
    for of_policy, colour, dashes in zip(ratios.values(), colours, itertools.cycle(("-", "--", "-.", ":"))):
        factors = np.array([1, *of_policy[np.isfinite(of_policy)], end])
        shares = of_policy.searchsorted(factors, "right") / len(of_policy)
        lines += ax.step(factors, shares, where="post", color=colour, linestyle=dashes)
    ax.set(
        xscale="log", xlim=(1, end), ylim=(-0.02, 1.02), xlabel="within this factor of the best policy", ylabel="runs"
    )
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5) if end < 20 else (1, 2, 5) if end < 2000 else (1,)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(alpha=0.3)
    # Given later, the names may begin with an underscore, which would hide a label.
    legend = _canvas.legend(ax, handles=lines, labels=["policy"] * len(lines))
    for text, name in zip(legend.get_texts(), ratios, strict=True):
        text.set(text=name, parse_math=False)
    return ax
