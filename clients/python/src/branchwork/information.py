"""Functions for a step's `info`."""

from typing import Any

from branchwork.data import MapFunction
from branchwork.scip import Model


class Nothing(MapFunction):
    """Yields an empty dict."""


class Ending:
    """Yields an empty dict until the episode is over, and then says why it is.

    `status` is the model's. `truncated` is true unless that is a verdict: optimal, infeasible or unbounded.
    """

    def before_reset(self, model: Model) -> None:
        pass

    def extract(self, model: Model, done: bool = False) -> dict[str, Any]:
        return {"status": model.status, "truncated": not model.is_solved} if done else {}
