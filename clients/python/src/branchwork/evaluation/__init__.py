"""Policies compared over instances and seeds. docs/evaluation.md is the manual.

It needs the extra `evaluate`.
"""

from branchwork.evaluation._evaluate import evaluate
from branchwork.evaluation._players import Agent, Run
from branchwork.evaluation._results import Estimate, Results, Row, shifted_geometric_mean

__all__ = ["Agent", "Estimate", "Results", "Row", "Run", "evaluate", "shifted_geometric_mean"]
