"""The environments in Gymnasium's terms. docs/gymnasium.md is the manual.

It needs the extra `gymnasium`.
"""

from functools import partial

from branchwork.gym._base import Env
from branchwork.gym._environments import Branching, CutSelection, NodeSelection
from branchwork.gym._pool import Pool

__all__ = ["Branching", "CutSelection", "Env", "NodeSelection", "Pool"]

# What gymnasium.make_vec calls.
_BranchingPool = partial(Pool, Branching)
_NodeSelectionPool = partial(Pool, NodeSelection)
_CutSelectionPool = partial(Pool, CutSelection)
