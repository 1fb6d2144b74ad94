import numpy as np
import pytest

import branchwork as bw

THREE_ROUNDS = {"separating/adaptive": False, "separating/maxroundsroot": 3, "separating/maxrounds": 0}


def dense(matrix):
    values = np.zeros(matrix.shape)
    values[tuple(matrix.indices)] = matrix.values
    return values


def test_the_lp_gets_the_chosen_cuts_in_order(auction):
    env = bw.environment.CutSelection(bw.observation.CutBipartite(), params=THREE_ROUNDS)
    before, action_set, *_ = env.reset(auction)
    cuts = dense(before.cut_edge_features)
    x = before.variable_features[:, before.VariableFeatures.solution_value]
    bias, efficacy = before.cut_features[:, [before.CutFeatures.bias, before.CutFeatures.efficacy]].T
    np.testing.assert_allclose(cuts @ x - bias, efficacy, atol=1e-5)

    chosen = action_set[[4, 0, 2]]
    after, *_ = env.step(chosen)
    assert len(after.row_features) == len(before.row_features) + 3
    np.testing.assert_array_equal(dense(after.edge_features)[-3:], cuts[chosen])


def test_default_weights_and_the_expert_give_the_default_episode(auction):
    def play(policy):
        env = bw.environment.CutSelection(params=THREE_ROUNDS)
        env.seed(3)
        done = env.reset(auction)[3]
        while not done:
            done = env.step(policy(env))[3]
        return env.model.status, env.model.statistics.nodes, env.model.statistics.work

    expected = play(lambda env: bw.Default)
    assert play(lambda env: bw.CutWeights()) == expected
    assert play(lambda env: env.expert()) == expected
    assert play(lambda env: bw.CutWeights(0, 0, 1, 0)) != expected


def test_an_empty_choice_ends_the_rounds(auction):
    env = bw.environment.CutSelection(params=THREE_ROUNDS | {"presolving/maxrestarts": 0})
    env.reset(auction)
    assert env.step([])[3]
    assert env.model.status == "optimal"


@pytest.mark.parametrize("action", [[1.0, 0.0, 0.1, 0.1], [0, 0], [10**6], "0", bw.CutWeights(-1), {"a": 1}])
def test_a_bad_action_is_refused(auction, action):
    env = bw.environment.CutSelection()
    env.reset(auction)
    with pytest.raises(ValueError, match="illegal action"):
        env.step(action)
    env.step([0])


def test_the_gomory_loop_is_rewarded_by_what_the_lookahead_foresees(auction):
    env = bw.environment.GomoryCuts(max_cuts=5)
    obs, action_set, *_ = env.reset(auction)
    for step in range(5):
        assert len(obs.cut_features) == len(action_set)
        advice = bw.observation.CutExpert("lookahead").extract(env.model)
        obs, action_set, reward, done, _ = env.step(env.expert("lookahead"))
        assert reward == pytest.approx(advice.scores.max(), abs=1e-5)
        assert done == (step == 4)
    assert env.model.status == "cut_limit"
    assert env.model.statistics.nodes == 1
