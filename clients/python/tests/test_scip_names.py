"""SCIP's parameters and PySCIPOpt's calls, where they differ from Ecole or need no comparison with it."""

import pickle

import pytest

import branchwork as bw


def effort(model, params):
    model = model.copy_orig()
    model.set_params(params)
    model.solve()
    return model.statistics.nodes, model.statistics.work


def test_a_priority_chooses_the_rule_and_survives_pickling(auction):
    auction.set_param("branching/mostinf/priority", 10**6)
    assert (auction.get_param("branching/rule"), auction.get_param("branching/mostinf/priority")) == ("mostinf", 10**6)
    auction.set_param("branching/rule", "pscost")
    assert pickle.loads(pickle.dumps(auction)).get_params() == auction.get_params()
    assert effort(auction, {"branching/mostinf/priority": 10**6}) == effort(auction, {"branching/rule": "mostinf"})


@pytest.mark.parametrize("name", ["randomseedshift", "permutationseed", "lpseed", "permutevars", "permuteconss"])
def test_randomization_varies_the_search_however_it_is_set(auction, name):
    params = {f"randomization/{name}": 1}
    env = bw.environment.Configuring()
    env.seed(0)
    env.reset(auction)
    env.step(params)
    assert (env.model.statistics.nodes, env.model.statistics.work) == effort(auction, params) != effort(auction, {})


def test_parameters_set_during_an_episode_act_and_are_replayed(auction, recwarn):
    env = bw.environment.Branching()
    env.reset(auction)
    env.step(bw.Default)
    env.model.set_params({"limits/nodes": 9, "branching/random/priority": 10**6})
    env.step(bw.Default)
    twin = pickle.loads(pickle.dumps(env))
    for each in env, twin:
        assert each.finish()[4]["status"] == "node_limit"
    assert twin.model.statistics.work == env.model.statistics.work
    assert not recwarn


def test_an_objective_limit_cannot_be_loosened_after_it_has_pruned(auction):
    solved = auction.copy_orig()
    solved.solve()
    env = bw.environment.Branching()
    env.reset(auction, objective_limit=solved.primal_bound - 1)
    with pytest.raises(bw.scip.ScipError, match="only tighten"):
        env.model.as_pyscipopt().setObjlimit(0)
    env.model.as_pyscipopt().setObjlimit(solved.primal_bound + 1)
    assert env.finish()[4]["status"] == "objective_limit"


def test_other_calls_of_pyscipopt_are_named_as_unsupported(auction):
    env = bw.environment.Branching()
    env.reset(auction)
    scip = env.model.as_pyscipopt()
    for owner, name in (scip, "addCons"), (scip.getCurrentNode(), "getDomchg"), (scip.getVars()[0], "getCol"):
        assert not hasattr(owner, name)
        with pytest.raises(bw.UnsupportedError, match=rf"\.{name} is not supported"):
            getattr(owner, name)()


def test_the_current_nodes_bound_is_its_lps_value(auction):
    env = bw.environment.Branching(params={"separating/enabled": False})
    env.reset(auction)
    for _ in range(5):
        bound = env.model.as_pyscipopt().getCurrentNode().getLowerbound()
        assert bound == pytest.approx(env.model.node_lp()[1].objective)
        env.step(bw.Default)
