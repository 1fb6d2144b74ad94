"""The decisions of a branch-and-cut MILP solver as steps of a learning environment, with Ecole's interface."""

from branchwork import (
    cluster,
    core,
    data,
    dataset,
    dynamics,
    environment,
    information,
    instance,
    observation,
    reward,
    scip,
)
from branchwork._default import Default
from branchwork._errors import Error, MarkovError, ServerError, SolverError, UnsupportedError
from branchwork._seeds import RandomGenerator, seed, spawn_random_generator
from branchwork.dynamics import CutWeights
from branchwork.scip import Model

__version__ = "0.1.0"

__all__ = [
    "CutWeights",
    "Default",
    "Error",
    "MarkovError",
    "Model",
    "RandomGenerator",
    "ServerError",
    "SolverError",
    "UnsupportedError",
    "cluster",
    "core",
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
    "spawn_random_generator",
]
