import json
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import branchwork as bw
from branchwork._embedded import BINARY


def transcript(env, state, steps=30, meddle=lambda action_set: None):
    """Branch on the middle candidate, and record the action sets, the rewards and the work."""
    lines = []
    _, action_set, reward, done, _ = state
    while not done and len(lines) < steps:
        lines.append((action_set.tolist(), reward, env.model.statistics.work))
        meddle(action_set)
        _, action_set, reward, done, _ = env.step(action_set[len(action_set) // 2])
    assert len(lines) > 3
    return lines


def play(instance, seed=0, **arguments):
    env = bw.environment.Branching(**arguments)
    env.seed(seed)
    return transcript(env, env.reset(instance))


@pytest.mark.parametrize("name", ["miplib/misc03", "families/setcover-0"])
def test_an_agent_reaches_the_known_optimum(corpus, name):
    path, optimum = corpus(name)
    env = bw.environment.Branching((bw.observation.Pseudocosts(), bw.observation.NodeBipartite()), bw.reward.NNodes())
    env.seed(0)
    obs, action_set, nodes, done, _ = env.reset(path)
    assert not done
    while not done:
        obs, action_set, reward, done, _ = env.step(action_set[obs[0][action_set].argmax()])
        nodes += reward
    assert (obs, action_set, env.decision) == (None, None, None)
    assert env.model.status == "optimal"
    assert env.model.primal_bound == pytest.approx(optimum) == env.model.dual_bound
    assert nodes == env.model.statistics.nodes


def test_default_actions_give_the_episode_of_solve(auction, tmp_path):
    path = tmp_path / "auction.mps"
    auction.write_problem(path)
    solve = json.loads(subprocess.check_output([BINARY, "solve", path, "--seed", "12", "--json"]))
    env = bw.environment.Branching()
    env.seed(12)
    done = env.reset(path)[3]
    while not done:
        done = env.step(bw.Default)[3]
    s = env.model.statistics
    assert (s.nodes, s.lp_iterations, s.work) == (solve["nodes"], solve["lp_iterations"], solve["work"])
    assert s.primal_bound == solve["objective"]


def test_the_seed_decides_the_episode_and_observing_does_not(auction):
    everything = [bw.observation.NodeBipartite(), bw.observation.StrongBranchingScores(), bw.observation.Pseudocosts()]
    blind = play(auction, 3, observation_function=None)
    assert blind == play(auction, 3, observation_function=everything)
    assert blind != play(auction, 4, observation_function=None)


def test_the_global_seed_covers_environments_and_generators():
    def run():
        bw.seed(9)
        env = bw.environment.Branching(params={"limits/nodes": 1})
        env.reset(next(bw.instance.CombinatorialAuctionGenerator(n_items=60, n_bids=250)))
        return env.model.dual_bound, env.model.statistics.work

    assert run() == run()


def test_illegal_actions_change_nothing(auction):
    env = bw.environment.Branching()
    env.seed(0)

    def meddle(action_set):
        unoffered = min(set(range(1000)) - set(action_set))
        for action in (-1, unoffered, 2**40, 2**70, float(action_set[0]), None, "first", action_set):
            with pytest.raises(ValueError, match="illegal action"):
                env.step(action)
        assert env.decision == "branch"

    assert transcript(env, env.reset(auction), meddle=meddle) == play(auction)


def test_a_step_outside_an_episode_is_refused(textbook):
    env = bw.environment.Branching()
    with pytest.raises(bw.MarkovError):
        env.step(0)
    done = env.reset(textbook)[3]
    while not done:
        done = env.step(bw.Default)[3]
    with pytest.raises(bw.MarkovError):
        env.step(bw.Default)


def test_pseudo_candidates_offer_integral_variables(textbook):
    env = bw.environment.Branching(bw.observation.Pseudocosts(), pseudo_candidates=True)
    scores, action_set, _, done, _ = env.reset(textbook)
    assert action_set.tolist() == [0, 1]
    assert action_set.dtype == np.int64
    assert scores[0] == 0 < scores[1]
    while not done:
        _, action_set, _, done, _ = env.step(action_set[0])
    assert env.model.primal_bound == 22
    assert dict(zip(env.model.variable_names, env.model.solution, strict=True)) == {"x": 4, "y": 0}


def test_a_limit_is_not_a_solve(auction):
    env = bw.environment.Branching(scip_params={"limits/nodes": 2})
    _, action_set, _, done, _ = env.reset(auction)
    while not done:
        _, action_set, reward, done, info = env.step(action_set[0])
    ending = {"status": "node_limit", "truncated": True}
    assert (env.model.status, env.model.is_solved, reward, info) == ("node_limit", False, 1.0, ending)
    assert env.model.primal_bound < env.model.dual_bound < math.inf


def test_a_fork_continues_identically_and_apart(auction):
    env = bw.environment.Branching(reward_function=bw.reward.LpIterations().cumsum())
    env.reset(auction)
    state = env.step(bw.Default)
    fork, other = env.fork(), env.fork()
    other.step(bw.Default)
    other.close()
    assert transcript(fork, state, steps=5) == transcript(env, state, steps=5)
    ours, theirs = (e.step(bw.Default)[0] for e in (env, fork))
    np.testing.assert_array_equal(ours.variable_features, theirs.variable_features)
    np.testing.assert_array_equal(ours.edge_features.indices, theirs.edge_features.indices)


def test_closing_keeps_the_result_and_allows_a_reset(auction):
    with bw.environment.Branching() as env:
        env.reset(auction)
        bound = env.model.dual_bound
    assert env.model.dual_bound == bound
    with pytest.raises(bw.MarkovError):
        env.step(bw.Default)
    with pytest.raises(bw.MarkovError, match="closed"):
        env.model.get_params()
    assert not env.reset(env.model)[3]


def test_threads_share_the_stream(auction):
    with ThreadPoolExecutor(4) as threads:
        transcripts = list(threads.map(lambda seed: play(auction, seed), [0, 1, 0, 1]))
    assert transcripts[:2] == transcripts[2:] == [play(auction, 0), play(auction, 1)]
