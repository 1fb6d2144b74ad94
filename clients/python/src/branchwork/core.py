"""The names that scripts reach through `ecole.core`."""

from branchwork import data, dynamics, information, instance, observation, reward, scip
from branchwork._default import Default, DefaultType
from branchwork._errors import IteratorExhausted, MarkovError
from branchwork._seeds import RandomGenerator, seed, spawn_random_generator

__all__ = [
    "Default",
    "DefaultType",
    "IteratorExhausted",
    "MarkovError",
    "RandomGenerator",
    "data",
    "dynamics",
    "information",
    "instance",
    "observation",
    "reward",
    "scip",
    "seed",
    "spawn_random_generator",
]
