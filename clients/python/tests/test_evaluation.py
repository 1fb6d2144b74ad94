import csv
import math
import os
import statistics
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import branchwork as bw
from branchwork.evaluation import Agent, Results, Run

POLICY = Path(__file__).parents[3] / "env/policy/network/testdata/version1.safetensors"
QUIET = {"workers": 1, "progress": False}


def run(policy, instance, seconds, nodes, solved=True, seed=0):
    status = "optimal" if solved else "time_limit"
    return Run(policy, instance, seed, status, solved, seconds, seconds, nodes * 1000, nodes, nodes, 0, 0, 0, 0)


def searches(results, policy):
    return [(r.instance, r.seed, r.nodes, r.work, r.primal_bound) for r in results.runs if r.policy == policy]


@pytest.fixture
def worked_example():
    return Results(
        [
            *(run("a", "p", 1, 10), run("a", "q", 7, 70), run("a", "r", 3, 5, False), run("a", "s", 15, 9, False)),
            *(
                run("_$b^$", "p", 3, 0),
                run("_$b^$", "q", 7, 30),
                run("_$b^$", "r", 31, 1),
                run("_$b^$", "s", 3, 1, False),
            ),
        ]
    )


def test_the_table_of_a_worked_example(worked_example):
    a, b = worked_example.summary()
    assert a.total_seconds.mean == pytest.approx((2 * 8 * 4 * 16) ** 0.25 - 1)
    assert a.fair_nodes == pytest.approx((30, 10, 70))  # over p and q: √(20 · 80) - 10
    assert b.fair_nodes.mean == pytest.approx(10)
    assert [row[-3:] for row in (a, b)] == [(2, 2, 4), (2, 3, 4)]
    assert worked_example.summary({"fair_nodes": 0})[0].fair_nodes.mean == pytest.approx(math.sqrt(700))
    assert "30.0 [10.0, 70.0]" in str(worked_example) and "30.0 [10.0, 70.0]" in worked_example._repr_html_()
    assert worked_example.summary_frame().loc["a", "fair_nodes_high"] == pytest.approx(70)


def test_the_profile_of_a_worked_example(worked_example, tmp_path):
    assert [r.tolist() for r in worked_example.profile().values()] == [[1, 1, math.inf, math.inf], [1, 1, 3, math.inf]]
    assert worked_example.profile("fair_nodes")["a"][:2] == pytest.approx([7 / 3, 10])
    plt.switch_backend("agg")
    ax = worked_example.plot_profile()
    ax.figure.savefig(tmp_path / "profile.png")
    plt.close(ax.figure)
    assert [line.get_ydata()[[0, -1]].tolist() for line in ax.lines] == [[0.5, 0.5], [0.5, 0.75]]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "_$b^$"]


def test_intervals_agree_with_normal_theory_and_repeated_seeds_do_not_narrow_them():
    logs = np.random.default_rng(1).normal(2, 0.5, 200)
    half = 1.96 * statistics.stdev(logs) / math.sqrt(len(logs))
    for seeds in 1, 5:
        runs = [run("a", str(k), math.exp(x) - 1, 1, seed=s) for k, x in enumerate(logs) for s in range(seeds)]
        estimate = Results(runs).summary()[0].total_seconds
        assert np.log1p(estimate) == pytest.approx(logs.mean() + np.array([0, -half, half]), abs=half / 10)


def test_what_nobody_solved_has_no_mean():
    results = Results([run("a", "p", 2, 1, False)])
    (row,) = results.summary()
    assert (row.total_seconds.mean, math.isnan(row.work.mean), row.wins) == (pytest.approx(2), True, 0)
    assert str(results).splitlines()[1].split() == ["a", "2.00", "-", "-", "0", "0/1"]


def test_runs_are_the_episodes_of_their_seeds(auction, tmp_path):
    auction.write_problem(path := tmp_path / "auction.mps")
    policies = ["pscost", "dfs", {"branching/rule": "pscost"}, Agent(lambda *_: bw.Default, bw.environment.Joint())]
    results = bw.evaluate([*policies, "default"], tmp_path, seeds=[3, 4], params={"heuristics/effort": 0}, **QUIET)
    assert results.policies == ["pscost", "dfs", "branching/rule=pscost", "<lambda>", "default"]
    assert searches(results, "pscost") == searches(results, "branching/rule=pscost") != searches(results, "default")
    assert searches(results, "<lambda>") == searches(results, "default") != searches(results, "dfs")

    env = bw.environment.Branching(params={"branching/rule": "pscost", "heuristics/effort": 0})
    env.seed(4)
    env.reset(path)
    env.finish()
    s = env.model.statistics
    assert searches(results, "pscost")[1] == (str(path), 4, s.nodes, s.work, s.primal_bound)

    results.to_csv(tmp_path / "runs.csv")
    with (tmp_path / "runs.csv").open() as file:
        assert [int(line["work"]) for line in csv.DictReader(file)] == results.to_frame()["work"].tolist()


def test_a_policy_file_in_the_solver_plays_as_it_does_from_python(auction):
    scored = bw.environment.Branching(bw.observation.PolicyScores(POLICY))
    policies = {"file": POLICY, "python": Agent(lambda scores, _: np.nanargmax(scores), scored), "rule": "default"}
    results = bw.evaluate(policies, auction, seeds=2, params={"limits/nodes": 50}, **QUIET)
    assert searches(results, "file") == searches(results, "python") != searches(results, "rule")


def test_a_damaged_policy_file_leaves_the_episode_as_it_was(auction):
    env = bw.environment.Branching()
    env.reset(auction)
    for content in POLICY.read_bytes()[:-9], b"":
        with pytest.raises(ValueError, match="policy"):
            env.finish(content)
    assert env.finish(POLICY)[4]["status"] == "optimal"


def test_workers_change_no_search(capsys):
    parent = os.getpid()

    class Seeded:
        def __init__(self, elsewhere):
            self.elsewhere = elsewhere

        def seed(self, seed):
            self.random = np.random.default_rng(seed)

        def __call__(self, observation, action_set):
            assert (os.getpid() != parent) == self.elsewhere
            return self.random.choice(action_set)

    options = {"instances": "cauctions", "count": 2, "seeds": 2, "params": {"limits/nodes": 20}}
    here, there = bw.evaluate([Seeded(False)], **options, **QUIET), bw.evaluate([Seeded(True)], **options, workers=2)
    assert searches(here, "Seeded") == searches(there, "Seeded")
    assert len(set(searches(here, "Seeded"))) == 4
    assert "4/4" in capsys.readouterr().err


def test_the_policys_time_counts_towards_the_limit(auction):
    def slow(observation, action_set):
        time.sleep(0.5)
        return action_set[0]

    (late,) = bw.evaluate([slow], auction, seeds=1, time_limit=0.5, **QUIET).runs
    assert (late.status, late.solved, late.nodes <= 3, late.total_seconds >= 0.5) == ("time_limit", False, True, True)


def test_bad_arguments_are_refused_before_any_run(auction, tmp_path):
    def never(observation, action_set):
        pytest.fail("a run began")

    (tmp_path / "broken.safetensors").write_bytes(b"no policy")
    for error, message, arguments in [
        (ValueError, "'psocst' is no file", {"policies": [never, "psocst"]}),
        (ValueError, "policy", {"policies": [never, tmp_path / "broken.safetensors"]}),
        (ValueError, "no/such", {"policies": [never, {"no/such": 1}]}),
        (TypeError, "a policy is", {"policies": [never, 7]}),
        (TypeError, "list or a dict", {"policies": "pscost"}),
        (ValueError, "cannot read", {"instances": [auction, tmp_path / "missing.lp"]}),
        (ValueError, "give count", {"instances": "setcover"}),
        (ValueError, "none twice", {"seeds": [1, 1]}),
        (ValueError, "time_limit", {"time_limit": 0}),
    ]:
        with pytest.raises(error, match=message):
            bw.evaluate(**{"policies": [never], "instances": auction} | arguments, **QUIET)
