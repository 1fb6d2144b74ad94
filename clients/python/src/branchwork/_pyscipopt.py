"""What `Model.as_pyscipopt` returns: the calls of PySCIPOpt that scripts for Ecole use, under its names and units."""

# ruff: noqa: N802 (PySCIPOpt's names)

from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from numpy.typing import NDArray

from branchwork._errors import IllegalActionError, MarkovError, ScipError, UnsupportedError
from branchwork._problem import Floats, Problem
from branchwork._settings import Function, Value
from branchwork.v1 import solver_pb2 as pb

if TYPE_CHECKING:
    from branchwork.scip import Model

_INFINITY = 1e20
_WHOLE = 1e-6  # the solver's tolerance for integrality
_EMPHASES = ("default", "aggressive", "fast", "off")  # by the value of SCIP_PARAMSETTING
_STATUSES = {
    "unsolved": "unknown",
    "interrupted": "userinterrupt",
    "memory_limit": "memlimit",
    "objective_limit": "infeasible",
}
_OPEN = 0  # of TreeObs.State


def _finite(value: float) -> float:
    return min(max(float(value), -_INFINITY), _INFINITY)


class _Partial:
    """Names any attribute that it lacks as unsupported."""

    def __getattr__(self, name: str) -> NoReturn:
        kind = type(self).__name__.removesuffix("StandIn")
        raise UnsupportedError(f"PySCIPOpt's {kind}.{name} is not supported: see docs/from-ecole.md")


class Variable(_Partial):
    """A column of the original problem or, given its `lp_value`, of the current node's LP."""

    def __init__(self, problem: Problem, index: int, lp_value: float | None = None) -> None:
        self._problem, self._index, self._lp_value = problem, index, lp_value
        self.name = ("" if lp_value is None else "t_") + problem.variable_names[index]

    def getIndex(self) -> int:
        return self._index

    def isOriginal(self) -> bool:
        return self._lp_value is None

    def vtype(self) -> str:
        if not self._problem.integer[self._index]:
            return "CONTINUOUS"
        return "BINARY" if self.getLbLocal() >= 0 and self.getUbLocal() <= 1 else "INTEGER"

    def getObj(self) -> float:
        return float(self._problem.cost[self._index])

    def getLbLocal(self) -> float:
        return _finite(self._problem.lower[self._index])

    def getUbLocal(self) -> float:
        return _finite(self._problem.upper[self._index])

    def getLbOriginal(self) -> float:
        return self.getLbLocal() if self.isOriginal() else self.__getattr__("getLbOriginal of a transformed variable")

    def getUbOriginal(self) -> float:
        return self.getUbLocal() if self.isOriginal() else self.__getattr__("getUbOriginal of a transformed variable")

    def getLPSol(self) -> float:
        return self.__getattr__("getLPSol of an original variable") if self._lp_value is None else self._lp_value

    def __repr__(self) -> str:
        return self.name


class Solution(_Partial):
    """The best solution at one moment. A transformed variable stands for the original one of its name."""

    def __init__(self, model: "Model", x: Floats) -> None:
        self._model, self._x, self._objective = model, x, model.primal_bound

    @cached_property
    def _by_name(self) -> dict[str, float]:
        return dict(zip(self._model.variable_names, self._x.tolist(), strict=True))

    def __getitem__(self, variable: Variable) -> float:
        return float(self._x[variable._index]) if variable.isOriginal() else self._by_name[variable.name[2:]]

    def __repr__(self) -> str:
        return repr(self._by_name)


class _Tree:
    """The tree that some nodes share. It is fetched when one of them is first asked what the statistics do not say."""

    def __init__(self, model: "Model") -> None:
        self.model = model

    @cached_property
    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self.model._episode.observe(Function("Tree"))
        if arrays is None:
            raise MarkovError("the tree outgrew its record while the solver ran alone")
        return arrays


class Node(_Partial):
    """A node of the search tree. Its bounds are those of a minimisation."""

    def __init__(self, tree: _Tree, number: int, depth: int, parent: int | None = None) -> None:
        self._tree, self._number, self._depth, self._parent = tree, number, depth, parent

    def _field(self, name: str) -> Any:
        return self._tree.arrays[name][self._number - 1]

    def getNumber(self) -> int:
        return self._number

    def getDepth(self) -> int:
        return self._depth

    def getParent(self) -> "Node | None":
        parent = int(self._field("parent")) if self._parent is None else self._parent
        return Node(self._tree, parent, self._depth - 1) if parent else None

    def getLowerbound(self) -> float:
        episode = self._tree.model._episode
        if self._number == episode.statistics.node:  # the tree has its bound from before its LP
            return _finite(episode.call(describe=pb.Describe(node_bound=True)).description.node_bound)
        return _finite(self._field("bound"))

    def getEstimate(self) -> float:
        return _finite(self._field("estimate"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._tree.model is other._tree.model and self._number == other._number

    def __hash__(self) -> int:
        return self._number


class ModelStandIn(_Partial):
    """Reads and changes the live model. docs/from-ecole.md lists the calls."""

    def __init__(self, model: "Model") -> None:
        self._model = model

    @property
    def _statistics(self) -> pb.Statistics:
        return self._model._episode.statistics

    def getProbName(self) -> str:
        return self._model.name

    def getObjectiveSense(self) -> str:
        return self._model.sense + "imize"

    def infinity(self) -> float:
        return _INFINITY

    def getStatus(self) -> str:
        status = self._model.status
        return _STATUSES.get(status, status.replace("_", ""))

    def getStage(self) -> int:
        return int(self._model.stage)

    def getSolvingTime(self) -> float:
        """Seconds since the solve began, the agent's included, as in SCIP."""
        return self._statistics.total_seconds

    def getNTotalNodes(self) -> int:
        return self._statistics.nodes

    def getNNodes(self) -> int:
        """Without the roots that restarts replaced."""
        return max(self._statistics.nodes - self._statistics.restarts, 0)

    def getNLPs(self) -> int:
        return self._statistics.lps

    def getNLPIterations(self) -> int:
        return self._statistics.lp_iterations

    def getGap(self) -> float:
        return _finite(self._statistics.gap)

    def getPrimalbound(self) -> float:
        """Without a better solution it is the objective limit, as in SCIP."""
        bounds = self._model.primal_bound, self.getObjlimit()
        return _finite(max(bounds) if self._model.sense == "max" else min(bounds))

    def getDualbound(self) -> float:
        return _finite(self._model.dual_bound)

    def getPrimalDualIntegral(self) -> float:
        """Of the relative gap in percent, over seconds."""
        return 100 * self._model._episode.total(
            Function("PrimalDualIntegral", (("clock", "total"), ("normalize", True)))
        )

    def getVars(self, transformed: bool = False) -> list[Variable]:
        """Transformed variables exist at a node's LP, and the action set indexes them."""
        if not transformed:
            problem = self._model.to_arrays()
            return [Variable(problem, j) for j in range(len(problem.cost))]
        if (lp := self._model.node_lp()) is None:
            raise MarkovError("transformed variables exist only at a decision with a solved LP")
        return [Variable(lp[0], j, value) for j, value in enumerate(lp[1].x.tolist())]

    def getBestSol(self) -> Solution | None:
        x = self._model.solution
        return None if x is None else Solution(self._model, x)

    def _solution(self) -> Solution:
        if (solution := self.getBestSol()) is None:
            raise MarkovError("the model has no solution")
        return solution

    def getObjVal(self) -> float:
        return self._solution()._objective

    def getVal(self, variable: Variable) -> float:
        return self._solution()[variable]

    def getSolVal(self, solution: Solution | None, variable: Variable) -> float:
        return variable.getLPSol() if solution is None else solution[variable]

    def getSolObjVal(self, solution: Solution) -> float:
        return solution._objective

    def getDepth(self) -> int:
        return self._statistics.depth if self._statistics.node else -1

    def getCurrentNode(self) -> Node | None:
        now = self._statistics
        return Node(_Tree(self._model), now.node, now.depth, now.parent) if now.node else None

    def getOpenNodes(self) -> tuple[list[Node], list[Node], list[Node]]:
        """Leaves, children and siblings. The last two are those of the current node, and leaves are all others."""
        leaves: list[Node] = []
        children: list[Node] = []
        siblings: list[Node] = []
        if (now := self._statistics).open_nodes:
            tree = _Tree(self._model)
            near = {now.node: children, now.parent: siblings}
            waiting = tree.arrays["state"] == _OPEN
            columns = (tree.arrays[name][waiting].tolist() for name in ("id", "depth", "parent"))
            for number, depth, parent in zip(*columns, strict=True):
                near.get(parent, leaves).append(Node(tree, number, depth, parent))
        return leaves, children, siblings

    def getNLeaves(self) -> int:
        return len(self.getOpenNodes()[0])

    def getParam(self, name: str) -> Value:
        return self._model.get_param(name)

    def getParams(self) -> dict[str, Value]:
        return self._model.get_params()

    def setParam(self, name: str, value: Value) -> None:
        self._model.set_param(name, value)

    setBoolParam = setIntParam = setLongintParam = setRealParam = setCharParam = setStringParam = setParam  # noqa: N815

    def setParams(self, params: dict[str, Value]) -> None:
        self._model.set_params(params)

    def getObjlimit(self) -> float:
        limit = float(self._model._episode.params.get("limits/objective", _INFINITY))
        return limit if abs(limit) < _INFINITY else -_INFINITY if self._model.sense == "max" else _INFINITY

    def setObjlimit(self, objlimit: float) -> None:
        self.setParam("limits/objective", objlimit)

    def _emphasise(self, technique: str, setting: int) -> None:
        if setting not in range(len(_EMPHASES)):
            raise ScipError(f"invalid parameter: the emphasis of {technique} is a SCIP_PARAMSETTING, not {setting!r}")
        self.setParam(f"{technique}/emphasis", _EMPHASES[setting])

    def setHeuristics(self, setting: int) -> None:
        self._emphasise("heuristics", setting)

    def setPresolve(self, setting: int) -> None:
        self._emphasise("presolving", setting)

    def setSeparating(self, setting: int) -> None:
        self._emphasise("separating", setting)

    def hideOutput(self, quiet: bool = True) -> None:
        self._model.set_messagehdlr_quiet(quiet)

    def optimize(self) -> None:
        self._model.solve()

    def getLPBranchCands(self) -> tuple[list[Variable], list[float], list[float], int, int, int]:
        """The fractional variables, their values and fractional parts, their number twice, and 0."""
        integers = (variable for variable in self.getVars(transformed=True) if variable.vtype() != "CONTINUOUS")
        candidates = [variable for variable in integers if _WHOLE < variable.getLPSol() % 1 < 1 - _WHOLE]
        values = [variable.getLPSol() for variable in candidates]
        return candidates, values, [value % 1 for value in values], len(values), len(values), 0

    def branchVar(self, variable: Variable) -> None:
        """Name the variable for `solve_iter_continue(Result.Branched)`. The children do not exist before that."""
        if variable.isOriginal():
            raise IllegalActionError("illegal action: branchVar takes a transformed variable")
        self._model._chosen = variable.getIndex()
