"""Pictures of a solve, drawn with Matplotlib. Each function draws into `ax` or a new figure, and returns the axes.

It needs the extra `plot`.
"""

from branchwork.plot._bipartite import bipartite
from branchwork.plot._bounds import bounds
from branchwork.plot._tree import tree

__all__ = ["bipartite", "bounds", "tree"]
