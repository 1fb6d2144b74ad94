"""One problem, stated in each modelling tool and written by its own writer. Enumeration gives its two optima."""

import itertools

import numpy as np
import pytest

import branchwork as bw

# a is binary, b an integer in [-2, 3], c a nonnegative integer, and d free.
COST, CONSTANT = (3, -2.25, 1 / 3, 0.5), 7


def objective(x, constant=CONSTANT):
    return sum(cost * value for cost, value in zip(COST, x, strict=True)) + constant


def rows(a, b, c, d):
    return {"cap": 4 * a + 3 * b + 2 * c <= 10.5, "need": a + b + c >= 1, "link": d - 2 * b + c == -1.5}


def best(sense):
    points = [(a, b, c, 2 * b - c - 1.5) for a, b, c in itertools.product(range(2), range(-2, 4), range(9))]
    return {"min": min, "max": max}[sense]((x for x in points if all(rows(*x).values())), key=objective)


def check(model, sense, constant=CONSTANT, sign=1):
    model.solve()
    assert model.primal_bound == pytest.approx(sign * objective(best(sense), constant), rel=1e-5)  # CBC writes 5 digits
    solution = dict(zip(model.variable_names, model.solution, strict=True))
    assert [solution[name] for name in "abcd"] == pytest.approx(best(sense))
    assert all(any(name in written for written in model.row_names) for name in rows(0, 0, 0, 0))


def pulp_problem(sense):
    import pulp

    problem = pulp.LpProblem("demo", pulp.LpMaximize if sense == "max" else pulp.LpMinimize)
    domains = (0, 1, "Binary"), (-2, 3, "Integer"), (0, None, "Integer"), (None, None, "Continuous")
    x = [problem.add_variable(name, *domain) for name, domain in zip("abcd", domains, strict=True)]
    problem += objective(x, 0)  # PuLP's writers drop a constant
    for name, row in rows(*x).items():
        problem += row, name
    return problem


@pytest.fixture(params=["min", "max"])
def sense(request):
    return request.param


def test_pulp(sense, tmp_path):
    pulp_problem(sense).writeLP(tmp_path / "m.lp")
    pulp_problem(sense).writeMPS(tmp_path / "m.mps", with_objsense=True)
    for name in "m.lp", "m.mps":
        check(bw.Model.from_file(tmp_path / name), sense, constant=0)


def test_pulps_mps_of_a_maximisation_needs_the_sense(tmp_path):
    pulp_problem("max").writeMPS(tmp_path / "m.mps")
    with pytest.raises(bw.scip.ScipError, match="with_objsense"):
        bw.Model.from_file(tmp_path / "m.mps")
    check(bw.Model.from_file(tmp_path / "m.mps", sense="max"), "max", constant=0)


@pytest.mark.parametrize("name", ["m.lp", "m.mps"])
def test_pyomo(sense, name, tmp_path):
    import pyomo.environ as pyo

    m = pyo.ConcreteModel()
    m.a, m.b = pyo.Var(domain=pyo.Binary), pyo.Var(domain=pyo.Integers, bounds=(-2, 3))
    m.c, m.d = pyo.Var(domain=pyo.NonNegativeIntegers), pyo.Var()
    m.value = pyo.Objective(
        expr=objective((m.a, m.b, m.c, m.d)), sense=pyo.maximize if sense == "max" else pyo.minimize
    )
    for label, row in rows(m.a, m.b, m.c, m.d).items():
        m.add_component(label, pyo.Constraint(expr=row))
    m.write(str(tmp_path / name), io_options={"symbolic_solver_labels": True})
    check(bw.Model.from_file(tmp_path / name), sense)


def test_python_mip(sense, tmp_path):
    import mip

    m = mip.Model(sense=sense.upper(), solver_name="CBC")
    m.verbose = 0
    x = (
        m.add_var("a", var_type="B"),
        m.add_var("b", -2, 3, var_type="I"),
        m.add_var("c", var_type="I"),
        m.add_var("d", -mip.INF),
    )
    m.objective = objective(x, 0)
    for name, row in rows(*x).items():
        m += row, name
    m.write(str(tmp_path / "m.lp"))
    m.write(str(tmp_path / "m.mps"))
    (mps,) = tmp_path.glob("m.mps*")  # CBC may add extensions
    # CBC negates a maximisation in an LP file, and drops its sense in an MPS file.
    check(bw.Model.from_file(tmp_path / "m.lp"), sense, constant=0, sign=-1 if sense == "max" else 1)
    check(bw.Model.from_file(mps, sense=sense), sense, constant=0)


def scip_model(sense):
    import pyscipopt

    scip = pyscipopt.Model("demo")
    scip.hideOutput()
    d = scip.addVar("d", lb=None)  # SCIP lists it last
    x = scip.addVar("a", "B"), scip.addVar("b", "I", -2, 3), scip.addVar("c", "I"), d
    scip.setObjective(objective(x), sense + "imize")
    for name, row in rows(*x).items():
        scip.addCons(row, name)
    return scip


def test_pyscipopt(sense):
    scip = scip_model(sense)
    scip.setParam("limits/nodes", 99)
    before = bw.Model.from_pyscipopt(scip)
    scip.optimize()
    for model in before, bw.Model.from_pyscipopt(scip):
        assert (model.name, model.variable_names, model.get_param("limits/nodes")) == ("demo", list("dabc"), 99)
        assert model.to_arrays().cost.tolist() == np.roll(COST, 1).tolist()
        check(model, sense)
        assert model.primal_bound == pytest.approx(scip.getObjVal())
    assert bw.Model.from_pyscipopt(before.as_pyscipopt()) is before


def test_what_pyscipopt_has_beyond_a_milp_is_refused_by_name():
    scip = scip_model("max")
    scip.setParam("branching/scorefac", 0.5)
    with pytest.raises(bw.scip.ScipError, match=r"branching/scorefac.*params=False"):
        bw.Model.from_pyscipopt(scip)
    check(bw.Model.from_pyscipopt(scip, params=False), "max")
    scip.addConsSOS1(scip.getVars()[:2], name="either")
    with pytest.raises(bw.scip.ScipError, match=r"'either'.*SOS1"):
        bw.Model.from_pyscipopt(scip, params=False)
