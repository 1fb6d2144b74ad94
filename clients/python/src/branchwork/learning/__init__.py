"""Imitation learning of a branching rule with the graph network of Gasse et al. (2019). docs/learning.md is the manual.

It needs the extra `learning`. `python -m branchwork.learning` is the command.
"""

from branchwork.learning.graph import Graph
from branchwork.learning.metrics import Metrics, measure
from branchwork.learning.network import GraphNetwork
from branchwork.learning.policy_file import load_policy, save_policy
from branchwork.learning.samples import Batch, Samples
from branchwork.learning.training import Settings, train

__all__ = [
    "Batch",
    "Graph",
    "GraphNetwork",
    "Metrics",
    "Samples",
    "Settings",
    "load_policy",
    "measure",
    "save_policy",
    "train",
]
