"""Node selection, configuring, experts and the tree as data."""

import numpy as np
import pytest

import branchwork as bw

Open = bw.observation.OpenNodesObs.Features
State = bw.observation.TreeObs.State


@pytest.fixture
def solved(auction):
    model = auction.copy_orig()
    model.solve()
    return model


def test_a_small_tree_by_hand(textbook):
    env = bw.environment.NodeSelection(params={"branching/rule": "mostinf"})
    nodes, action_set, *_ = env.reset(textbook)
    assert action_set.tolist() == nodes.ids.tolist() == [2, 3]
    assert env.model.statistics.node == 1
    # The root has the value 23.25 and y = 1.5.
    columns = [Open.parent, Open.depth, Open.bound, Open.variable, Open.lower, Open.upper, Open.parent_value]
    expected = [[1, 1, -23.25, 1, -np.inf, 1, 1.5], [1, 1, -23.25, 1, 2, np.inf, 1.5]]
    np.testing.assert_allclose(nodes.features[:, columns], expected)

    env.step(3)  # y >= 2 has the whole solution x = y = 2
    env.finish()
    tree = env.tree()
    assert tree.state[:3].tolist() == [State.branched, State.branched, State.feasible]
    assert (tree.visit[:3].tolist(), tree.visit_step[:3].tolist()) == ([1, 3, 2], [0, 2, 1])
    assert tree.size[:3].tolist() == [len(tree.id), len(tree.id) - 2, 1]
    assert np.count_nonzero(tree.visit) == env.model.statistics.nodes


def test_best_first_by_hand_is_the_built_in_rule(auction):
    env = bw.environment.NodeSelection()
    nodes, action_set, _, done, _ = env.reset(auction)
    while not done:
        np.testing.assert_array_equal(nodes.ids, action_set)
        bounds, choice = nodes.features[:, Open.bound], env.expert("bfs")
        assert bounds[action_set == choice] == bounds.min()
        assert env.expert("dfs") == action_set[-1]
        nodes, action_set, _, done, _ = env.step(choice)


def test_branching_experts_choose_their_best_score(auction):
    rules = ["fullstrong", "pscost", "mostinf"]
    env = bw.environment.Branching([bw.observation.BranchingExpert(rule) for rule in rules])
    advice, action_set, *_ = env.reset(auction)
    for rule, expert in zip(rules, advice, strict=True):
        assert np.isfinite(expert.scores[action_set]).all()
        assert env.expert(rule) == expert.choice
        assert expert.choice in action_set
    assert advice[1].scores[advice[1].choice] == np.nanmax(advice[1].scores)
    with pytest.raises(ValueError, match="rule"):
        env.expert("tarot")
    assert not env.step(bw.Default)[3]


def test_the_oracle_needs_and_finds_the_optimum(auction, solved):
    auction.set_param("heuristics/effort", 0)
    env = bw.environment.NodeSelection()
    env.reset(auction)
    with pytest.raises(ValueError, match="known optimum"):
        env.expert("oracle")
    env.model.set_known_optimum(solved.solution)
    while env.can_transition and (node := env.expert("oracle")) is not None:
        env.step(node)
    assert env.model.primal_bound == pytest.approx(solved.primal_bound)


def test_an_objective_limit_holds_for_one_reset(auction, solved):
    env = bw.environment.Configuring()
    assert env.reset(auction, objective_limit=solved.primal_bound + 1)[:2] == (None, None)
    assert env.step({})[4] == {"status": "objective_limit", "truncated": True}
    env.reset(auction)
    assert env.step({"nodeselection/rule": "dfs"})[4] == {"status": "optimal", "truncated": False}
    assert env.model.get_param("nodeselection/rule") == "dfs"


def test_info_says_why_an_episode_ended_at_reset(auction):
    *_, done, info = bw.environment.Branching(params={"limits/time": 0}).reset(auction)
    assert (done, info) == (True, {"status": "time_limit", "truncated": True})


def test_a_start_solution_is_the_first_incumbent(auction, solved):
    with pytest.raises(ValueError, match="start solution"):
        auction.set_start_solution(np.ones(auction.shape[1]))
    auction.set_start_solution(solved.solution)
    env = bw.environment.Branching(params={"heuristics/effort": 0})
    env.reset(auction)
    assert env.model.primal_bound == pytest.approx(solved.primal_bound)


def test_joint_decisions_name_themselves(auction):
    decisions = ["configure", "node", bw.dynamics.BranchingDynamics(pseudo_candidates=True)]
    env = bw.environment.Joint(decisions=decisions)
    graph, _, _, done, _ = env.reset(auction)
    seen = set()
    while not done:
        seen.add((env.decision, graph is not None))
        graph, _, _, done, _ = env.step(env.expert())
    assert seen == {("configure", False), ("node", False), ("branch", True)}
    with pytest.raises(ValueError, match="dance"):
        bw.environment.Joint(decisions=["dance"])
