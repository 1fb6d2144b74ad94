import json
import os
import pickle
import random
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import branchwork as bw
from branchwork._embedded import BINARY
from branchwork.dataset import Dataset, DatasetError, Recorder

FIXTURE = Path(__file__).parents[3] / "env/dataset/testdata/format1"
SIZE = {"n_items": 40, "n_bids": 120}
PARAMS = {"separating/maxroundsroot": 1, "presolving/maxrestarts": 0}


def command(out, samples, *more):
    options = [f"--generator={k}={v}" for k, v in SIZE.items()] + [f"--set={k}={v}" for k, v in PARAMS.items()]
    plan = ["--instances=cauctions", "--transitions", "--policy=random", f"--samples={samples}", f"--out={out}"]
    return [BINARY, "collect", *plan, *options, *more]


def run(*arguments):
    return subprocess.run([BINARY, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def inspect(directory):
    return json.loads(run("inspect", "--json", directory))


def assert_same(stored, seen):
    """Compare a sample's arrays with a NodeBipartiteObs."""
    for name in ("variable_features", "row_features", "original_columns"):
        np.testing.assert_array_equal(stored[name], getattr(seen, name), strict=True)
    for name in ("indices", "values", "shape"):
        np.testing.assert_array_equal(getattr(stored["edge_features"], name), getattr(seen.edge_features, name))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """A dump of two shards, and the seconds it took."""
    out, began = tmp_path_factory.mktemp("dump"), time.monotonic()
    subprocess.run(command(out, 1200, "--workers=1"), check=True)
    return out, time.monotonic() - began


def test_samples_are_what_an_environment_shows(undisturbed):
    data = pickle.loads(pickle.dumps(Dataset(undisturbed[0])))
    episodes = data.episodes().to_pylist()
    assert len(data) == 1200 and len(data.manifest["shards"]) == 2
    assert data.manifest["arrays"][0]["features"] == [f.name for f in bw.observation.NodeBipartiteObs.VariableFeatures]
    generator = bw.instance.CombinatorialAuctionGenerator(**SIZE)
    generator.seed(0)
    models = [next(generator) for _ in episodes]
    functions = bw.observation.NodeBipartite(), -bw.reward.NNodes()
    env, ends = bw.environment.Branching(*functions, params=PARAMS), np.cumsum([e["samples"] for e in episodes])
    for episode in episodes[-3:] + episodes[:6]:
        env.seed(episode["seed"])
        seen, action_set, *_ = env.reset(models[episode["episode"]])
        for index in range(ends[episode["episode"]] - episode["samples"], ends[episode["episode"]]):
            sample = data[index]
            assert (sample.instance, data.instances()[index]) == (episode["instance"], episode["episode"])
            assert_same(sample.observation, seen)
            np.testing.assert_array_equal(sample.action_set, action_set)
            if sample.expert:
                scores = bw.observation.StrongBranchingScores().extract(env.model)
                np.testing.assert_array_equal(sample.scores, scores[action_set])
            seen, action_set, reward, done, _ = env.step(sample.action[0])
            assert (sample.reward, sample.done) == (reward, done)
    assert data[-1].step == episodes[-1]["samples"] - 1
    with pytest.raises(IndexError):
        data[1200]


def test_a_dump_of_format_1_still_opens():
    assert pa.ipc.open_file(FIXTURE / "samples-000000.arrow").read_all().num_rows == 12
    data = Dataset(FIXTURE)
    assert len(list(data)) == 12
    for sample in data:
        assert sample.action_set[sample.scores.argmax()] == sample.action[0]
        variables, rows, edges = (sample.observation[f"{part}_features"] for part in ("variable", "row", "edge"))
        # The LP's solution satisfies every inequality, and the tight ones are marked.
        slack = rows[:, 0] - np.bincount(edges.indices[0], edges.values * variables[edges.indices[1], 8], len(rows))
        assert slack.min() > -1e-5 and np.array_equal(slack < 1e-5, rows[:, 2] == 1)


def test_a_damaged_shard_is_named(undisturbed, tmp_path):
    out = shutil.copytree(undisturbed[0], tmp_path / "dump")
    os.truncate(out / "samples-000001.arrow", 5000)
    data = Dataset(out)
    assert data[0].step == 0
    for read in (lambda: data[-1], data.verify):
        with pytest.raises(DatasetError, match=r"samples-000001\.arrow"):
            read()
    (out / "manifest.json").write_text("{")
    with pytest.raises(DatasetError, match=r"manifest\.json"):
        Dataset(out)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_run_killed_at_random_moments_has_the_same_digest(undisturbed, tmp_path, workers):
    moments = random.Random(workers)
    for _ in range(8):
        with subprocess.Popen(command(tmp_path, 1200, f"--workers={workers}")) as collector:
            time.sleep(moments.uniform(0, undisturbed[1] / 3 / workers))
            collector.kill()
    subprocess.run(command(tmp_path, 1200, f"--workers={workers}"), check=True)
    assert inspect(tmp_path) == inspect(undisturbed[0])
    assert sorted(os.listdir(tmp_path)) == sorted(os.listdir(undisturbed[0]))


def test_a_run_resumes_after_running_out_of_room(undisturbed, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    full = subprocess.run(command(tmp_path, 1200), preexec_fn=limit, capture_output=True, text=True)
    assert full.returncode == 1 and "the same command resumes" in full.stderr
    assert not inspect(tmp_path)["complete"] and len(Dataset(tmp_path)) == 0
    subprocess.run(command(tmp_path, 1200), check=True)
    assert inspect(tmp_path) == inspect(undisturbed[0])


def test_a_recording_holds_what_the_agent_saw(auction, tmp_path):
    kept = []
    with Recorder(bw.environment.Branching(reward_function=-bw.reward.NNodes(), params=PARAMS), tmp_path) as env:
        for most in (3, 25):
            seen, action_set, _, done, _ = env.reset(auction)
            with pytest.raises(ValueError, match="not in the action set"):
                env.step(-1)
            with pytest.raises(ValueError, match="shape"):
                env.step(action_set[0], scores=[1.0])
            for step in range(most):
                scores, before = seen.variable_features[action_set, 9], seen
                action = bw.Default if step == 1 else action_set[scores.argmax()]
                seen, action_set, reward, done, _ = env.step(action, scores=scores, record=step != 2)
                kept += [] if step == 2 else [(before, scores, action, reward)]
                if done:
                    break
        if not done:
            env.finish(record=False)
        nodes = env.model.statistics.nodes
    data = Dataset(tmp_path)
    for sample, (seen, scores, action, reward) in zip(data, kept, strict=True):
        assert_same(sample.observation, seen)
        np.testing.assert_array_equal(sample.scores, scores)
        assert sample.answer == ({"default": True} if action is bw.Default else {"indices": [action]})
        assert sample.reward == reward
    first, second = data.episodes().to_pylist()
    assert (first["status"], second["status"], second["return"]) == ("unsolved", "optimal", -nodes)
    assert data.manifest["complete"] and not data.instances().any()
    assert len(list((tmp_path / "instances").iterdir())) == 1
    assert "2 episodes" in run("replay", tmp_path)


class Depth:
    def before_reset(self, model):
        pass

    def extract(self, model, done):
        return model.statistics.depth


def test_a_recording_takes_any_nesting_of_arrays_and_appends_on_request(auction, tmp_path):
    def record(functions, **options):
        with Recorder(bw.environment.Joint(functions, decisions=["branch", "node"]), tmp_path, **options) as env:
            env.reset(auction)
            return [env.step(bw.Default)[0] for _ in range(6)]

    functions = {"graph": bw.observation.NodeBipartite(), "own": [Depth(), 0.5], "open": bw.observation.OpenNodes()}
    seen = record(functions)
    with pytest.raises(DatasetError, match="already holds a dump"):
        record(functions)
    with pytest.raises(DatasetError, match="other arrays"):
        record(Depth(), append=True)
    record(functions, append=True)
    data = Dataset(tmp_path)
    assert len(data) == 12 and {sample.decision for sample in data} == {"branch", "node"}
    for index, before in enumerate(seen[:5], start=1):
        stored = data[index].observation
        assert (stored["own/0"], stored["own/1"]) == tuple(before["own"])
        assert (stored["graph/edge_features"] is None) == (before["graph"] is None)
    run("replay", tmp_path)


def test_a_recording_replays_the_parameters_set_between_its_steps(auction, tmp_path):
    played = bw.environment.Branching()
    with Recorder(played, tmp_path) as env:
        env.reset(auction)
        env.step(bw.Default)
        played.model.set_params({"branching/random/priority": 10**6, "limits/nodes": 8})
        while not env.step(bw.Default)[3]:
            pass
    assert Dataset(tmp_path).episodes().to_pylist()[0]["status"] == "node_limit"
    run("replay", tmp_path)


def test_whole_episodes_survive_a_killed_agent(auction, tmp_path):
    auction.write_problem(tmp_path / "auction.mps")
    script = """
import os, sys, branchwork as bw
env = bw.dataset.Recorder(bw.environment.Branching(params={"limits/nodes": 5}), sys.argv[1] + "/dump")
done = env.reset(sys.argv[1] + "/auction.mps")[3]
while not done:
    done = env.step(bw.Default)[3]
env.reset(sys.argv[1] + "/auction.mps")
env.step(bw.Default)
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -9
    deadline = time.monotonic() + 30
    while (tmp_path / "dump/.branchwork-pending").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    summary = inspect(tmp_path / "dump")
    assert (summary["complete"], summary["statuses"]) == (False, {"node_limit": 1})
    assert Dataset(tmp_path / "dump")[-1].done


@pytest.mark.parametrize("name", ["Configuring", "CutSelection", "GomoryCuts", "HeuristicSelection", "NodeSelection"])
def test_every_kind_of_recording_replays_even_if_a_clock_ended_it(auction, tmp_path, name):
    with Recorder(getattr(bw.environment, name)(), tmp_path) as env:
        for seconds in (0, 0.01, 100):
            env.params["limits/time"] = seconds
            done, steps = env.reset(auction)[3], 0
            while not done and steps < 4:
                done, steps = env.step(env.expert())[3], steps + 1
    summary = inspect(tmp_path)
    assert summary["episodes"] == 3 and summary["samples"] == summary["steps"] == len(list(Dataset(tmp_path))) > 0
    assert summary["statuses"]["time_limit"] >= 1
    run("replay", tmp_path)
