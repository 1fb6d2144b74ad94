"""The decisions of a branch-and-cut MILP solver as steps of a learning environment, with Ecole's interface."""

from branchwork import cluster, data, dataset, dynamics, environment, information, instance, observation, reward, scip
from branchwork._default import Default
from branchwork._errors import Error, MarkovError, ServerError, SolverError
from branchwork._seeds import seed
from branchwork.dynamics import CutWeights
from branchwork.scip import Model

__all__ = [
    "CutWeights",
    "Default",
    "Error",
    "MarkovError",
    "Model",
    "ServerError",
    "SolverError",
    "cluster",
    "data",
    "dataset",
    "dynamics",
    "environment",
    "information",
    "instance",
    "observation",
    "reward",
    "scip",
    "seed",
]
