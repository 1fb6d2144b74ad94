"""Reads a model of the real PySCIPOpt through its own methods, so that no digit or name is lost in a file."""

from typing import Any

import numpy as np

from branchwork._errors import ScipError
from branchwork._problem import Problem, SparseRows
from branchwork._settings import Value


def problem(scip: Any) -> Problem:
    """The original problem, with its variables in the order of their creation."""
    variables = sorted(scip.getVars(transformed=False), key=lambda variable: variable.getIndex())
    column = {variable.ptr(): j for j, variable in enumerate(variables)}
    rows = scip.getConss(transformed=False)
    data: list[float] = []
    indices: list[int] = []
    starts = [0]
    for row in rows:
        if not row.isLinear():
            raise ScipError(f"the constraint {row.name!r} is of the unsupported kind {row.getConshdlrName()!r}")
        entries: dict[int, float] = {}
        for variable, value in zip(scip.getConsVars(row), scip.getConsVals(row), strict=True):
            if variable.ptr() not in column:
                raise ScipError(f"the constraint {row.name!r} has the negated variable {variable.name!r}")
            j = column[variable.ptr()]
            entries[j] = entries.get(j, 0) + value
        indices += entries.keys()
        data += entries.values()
        starts.append(len(data))
    return Problem(
        cost=np.array([variable.getObj() for variable in variables]),
        matrix=SparseRows(np.array(data), np.array(indices, np.int64), np.array(starts), (len(rows), len(variables))),
        row_lower=np.array([scip.getLhs(row) for row in rows]),
        row_upper=np.array([scip.getRhs(row) for row in rows]),
        lower=np.array([variable.getLbOriginal() for variable in variables]),
        upper=np.array([variable.getUbOriginal() for variable in variables]),
        integer=np.array([variable.vtype() in ("BINARY", "INTEGER") for variable in variables]),
        sense=scip.getObjectiveSense()[:3],
        offset=scip.getObjoffset(original=True),
        name=scip.getProbName(),
        variable_names=[variable.name for variable in variables],
        row_names=[row.name for row in rows],
    )


def params(scip: Any) -> dict[str, Value]:
    """The parameters that differ from SCIP's defaults."""
    from pyscipopt import Model

    defaults = Model().getParams()
    changed = {name: value for name, value in scip.getParams().items() if value != defaults.get(name)}
    changed.pop("propagating/genvbounds/timingmask", None)  # SCIP itself sets it, in every solve
    if abs(limit := scip.getObjlimit()) < scip.infinity():
        changed["limits/objective"] = limit
    return changed
