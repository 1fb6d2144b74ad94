import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import branchwork as bw
from branchwork._embedded import BINARY

FIXTURE = Path(__file__).parents[3] / "env/policy/network/testdata/version1.safetensors"


def test_a_policy_as_expert_gives_the_tree_of_solve(auction, tmp_path):
    copy, file = tmp_path / "policy.safetensors", tmp_path / "auction.mps"
    copy.write_bytes(FIXTURE.read_bytes())
    policy = bw.observation.PolicyScores(copy)
    copy.unlink()
    auction.write_problem(file)

    env, branchings = bw.environment.Joint(decisions=["branch", "node"], reward_function=bw.reward.NNodes().cumsum()), 0
    env.seed(0)
    _, action_set, nodes, done, _ = env.reset(file)
    while not done:
        if env.decision == "branch":
            assert list(np.flatnonzero(np.isfinite(policy.extract(env.model)))) == list(action_set)
            branchings += 1
        _, action_set, nodes, done, _ = env.step(env.expert(policy))

    solved = json.loads(subprocess.check_output([BINARY, "solve", file, "--policy", FIXTURE, "--json"]))
    assert branchings > 3
    assert (solved["nodes"], solved["objective"]) == (nodes, env.model.primal_bound)


def test_a_bad_policy_is_refused_and_the_episode_goes_on(auction, tmp_path):
    (tmp_path / "short").write_bytes(FIXTURE.read_bytes()[:-4])
    env, bad = bw.environment.Branching(), bw.observation.PolicyScores(tmp_path / "short")
    _, action_set, *_ = env.reset(auction)
    with pytest.raises(bw.scip.ScipError, match="beyond the end of the file"):
        env.expert(bad)
    assert env.expert(bw.observation.PolicyScores(FIXTURE)) in action_set
    with pytest.raises(bw.scip.ScipError, match="invalid policy file"):
        bw.environment.Branching(observation_function=bad).reset(auction)
