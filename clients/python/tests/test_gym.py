import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import branchwork as bw

IDS = [f"branchwork/{name}-v0" for name in ("Branching", "NodeSelection", "CutSelection")]
TRIVIAL = "Minimize\n obj: x\nSubject To\n c: x >= 1\nGeneral\n x\nEnd\n"


def first_legal(observation):
    return observation["action_mask"].argmax()


def play(env, seed, choose=first_legal, **options):
    """The result of reset, and those of all steps."""
    steps = [env.reset(seed=seed, options=options)]
    while steps[-1][0]["action_mask"].any():
        steps.append(env.step(choose(steps[-1][0])))
    return steps


@pytest.mark.parametrize(
    "imports",
    [
        "import gymnasium, branchwork",
        "import branchwork, importlib.util, sys; importlib.util.find_spec('gymnasium'); "
        "assert 'gymnasium' not in sys.modules; import gymnasium.spaces",
    ],
)
def test_ids_are_registered_whichever_is_imported_first(imports):
    check = f"assert set({IDS}) <= set(gymnasium.registry); assert 'branchwork' not in repr(type(gymnasium.__loader__))"
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", f"{imports}; {check}"], check=True)


def test_a_missing_extra_is_named():
    script = "import sys; sys.modules['gymnasium'] = None; import branchwork; branchwork.Pool"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "branchwork.Pool needs the package's extra 'gymnasium'" in result.stderr


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("options", [{}, {"padded": True}], ids=["ragged", "padded"])
@pytest.mark.parametrize("env_id", IDS)
def test_check_env(env_id, options):
    check_env(gymnasium.make(env_id, **options).unwrapped)


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("env_id", IDS)
def test_an_episode_terminates_at_the_optimum(env_id, padded, auction):
    env = gymnasium.make(env_id, instances=auction, padded=padded)
    steps = play(env, 1)
    auction.solve()
    *_, terminated, truncated, info = steps[-1]
    assert (terminated, truncated, info["status"]) == (True, False, "optimal")
    assert info["primal_bound"] == pytest.approx(auction.primal_bound)
    assert not any(step[4]["illegal_action"] for step in steps[1:])
    assert all(step[0] in env.observation_space for step in (steps[0], steps[len(steps) // 2], steps[-1]))
    cost = info["work"] / 1e6 if "Cut" in env_id else info["nodes"]
    assert steps[0][1]["reset_reward"] + sum(step[1] for step in steps[1:]) == pytest.approx(-cost)
    with pytest.raises(bw.MarkovError):
        env.step(0)


def test_a_limit_truncates_and_an_objective_limit_terminates(auction):
    *_, terminated, truncated, info = play(bw.gym.Branching(auction, params={"limits/nodes": 5}), 0)[-1]
    assert (terminated, truncated, info["status"]) == (False, True, "node_limit")
    auction.solve()
    *_, terminated, truncated, info = play(bw.gym.Branching(auction), 0, objective_limit=auction.primal_bound + 1)[-1]
    assert (terminated, truncated, info["status"]) == (True, False, "objective_limit")


def test_a_masked_out_action_plays_a_seeded_legal_one(auction):
    env = bw.gym.Branching(auction)
    runs = [play(env, seed, lambda observation: observation["action_mask"].argmin()) for seed in (3, 3, 4)]
    assert all(step[4]["illegal_action"] for step in runs[0][1:])
    assert data_equivalence(runs[0], runs[1], exact=True)
    assert not data_equivalence(runs[0], runs[2], exact=True)


@pytest.mark.parametrize("action", [-1, 250, 0.0, None, [0]])
def test_an_action_outside_the_space_is_refused_and_the_episode_goes_on(auction, action):
    env = bw.gym.Branching(auction)
    observation, _ = env.reset(seed=0)
    with pytest.raises(ValueError, match="illegal action"):
        env.step(action)
    assert not env.step(first_legal(observation))[4]["illegal_action"]


def test_instances_that_end_at_reset_are_skipped(auction, tmp_path):
    for k in range(4):
        (tmp_path / f"trivial-{k}.lp").write_text(TRIVIAL)
    with pytest.raises(bw.Error, match=r"no episode reached a decision \(100 optimal\)"):
        bw.gym.Branching(tmp_path).reset()
    auction.write_problem(tmp_path / "auction.mps.gz")
    (tmp_path / "notes.txt").write_text("no model")
    env = bw.gym.Branching(tmp_path)
    assert env.action_space.n == 250
    resets = [env.reset(seed=seed) for seed in range(4)]
    assert all(observation["action_mask"].any() for observation, _ in resets)
    assert sum(info["skipped"] for _, info in resets) > 0
    with pytest.raises(bw.Error, match=r"\(1 optimal\)"):
        env.reset(options={"instance": tmp_path / "trivial-0.lp"})


def test_bad_arguments_are_named(auction, tmp_path):
    for error, message, make in [
        (ValueError, "no file or folder, nor one of setcover", lambda: bw.gym.Branching("set cover")),
        (ValueError, "no instances", lambda: bw.gym.Branching(tmp_path)),
        (ValueError, "max_actions must be at least 2", lambda: bw.gym.CutSelection(max_actions=1)),
        (TypeError, "size of an iterator", lambda: bw.gym.Branching(iter([auction]))),
        (TypeError, "not instanse", lambda: bw.gym.Branching(auction).reset(options={"instanse": auction})),
        (bw.Error, "max_actions is 3", lambda: bw.gym.Branching(auction, max_actions=3).reset()),
        (bw.Error, "run out", lambda: bw.gym.NodeSelection(iter([])).reset()),
    ]:
        with pytest.raises(error, match=message):
            make()


def test_both_views_hold_the_graph_and_cropping_drops_whole_rows(auction):
    env = bw.gym.Branching(auction)
    ragged, _ = env.reset(seed=0)
    graph = bw.observation.NodeBipartite().extract(env.core.model)
    assert np.array_equal(ragged["variable_features"], graph.variable_features)
    assert np.array_equal(ragged["edge_indices"].T, graph.edge_features.indices)
    assert np.array_equal(ragged["action_mask"][: len(graph.variable_features)], graph.variable_features[:, 9] > 1e-6)
    assert np.array_equal(env.action_masks(), ragged["action_mask"])

    for room, cropped in ({}, False), ({"max_edges": 100}, True), ({"max_rows": 7}, True):
        padded, info = bw.gym.Branching(auction, padded=True, **room).reset(seed=0)
        (rows,), (edges,) = padded["n_rows"], padded["n_edges"]
        assert (info["cropped"], info["cropped"] > 0) == (len(ragged["row_features"]) - rows, cropped)
        assert edges == (ragged["edge_indices"][:, 0] < rows).sum()
        for key, count in ("row_features", rows), ("edge_indices", edges), ("edge_features", edges):
            assert np.array_equal(padded[key][:count], ragged[key][:count])
            assert not padded[key][count:].any()
    bare, _ = bw.gym.Branching(auction, padded=True, max_rows=0, max_edges=0).reset(seed=0)
    assert set(bare) == {"action_mask", "variable_features", "n_variables"}


def test_node_selection_offers_the_newest_and_the_best(auction):
    env = bw.gym.NodeSelection(auction, max_actions=4, params={"branching/rule": "random"})
    observation, info = env.reset(seed=0)
    while info["cropped"] < 3:
        chosen = observation["node_ids"][0, 0]
        observation, _, _, _, info = env.step(0)
        assert env.core.model.statistics.node == chosen
    nodes = bw.observation.OpenNodes().extract(env.core.model)
    best = nodes.ids[np.argsort(nodes.features[:-2, nodes.Features.bound], kind="stable")[:2]]
    assert observation["node_ids"][:, 0].tolist() == [*sorted(best), *nodes.ids[-2:]]


def test_cuts_reach_the_solver_in_the_order_taken(auction):
    env = bw.gym.CutSelection(auction)
    env.reset(seed=0)
    twin = env.core.fork()
    env.step(2)
    observation, reward, *_ = env.step(0)
    assert (observation["cut_order"][:3, 0].tolist(), reward) == ([2, 0, 1], 0)
    assert observation["action_mask"][[0, 1, 2, -1]].tolist() == [0, 1, 0, 1]
    assert env.step(env.action_space.n - 1)[1] == twin.step([2, 0])[2]
    assert env.core.model.dual_bound == twin.model.dual_bound


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("env_id", IDS)
def test_an_observation_is_the_callers(env_id, padded, auction):
    env, kept = gymnasium.make(env_id, instances=auction, padded=padded), []

    def spoil(observation):
        kept.append(copy.deepcopy(observation))
        for array in observation.values():
            array[...] = 1
        return first_legal(kept[-1])

    untouched = [step[0] for step in play(env, 0)[:-1]]
    play(env, 0, spoil)
    assert data_equivalence(untouched, kept, exact=True)


def test_a_pickled_environment_plays_the_same_episode():
    env = bw.gym.Branching(bw.instance.CombinatorialAuctionGenerator(60, 250), params={"limits/nodes": 10})
    assert data_equivalence(play(pickle.loads(pickle.dumps(env)), None), play(env, None), exact=True)


@pytest.mark.parametrize(("env_id", "steps"), list(zip(IDS, (2048, 256, 256), strict=True)))
def test_maskable_ppo_trains_without_an_adapter(env_id, steps):
    sb3_contrib, torch = pytest.importorskip("sb3_contrib"), pytest.importorskip("torch")
    torch.set_num_threads(1)
    env = gymnasium.make(env_id, instances=bw.instance.CombinatorialAuctionGenerator(60, 250), padded=True)
    agent = sb3_contrib.MaskablePPO("MultiInputPolicy", env, n_steps=256, n_epochs=1, seed=0, device="cpu")
    before, illegal = agent.policy.parameters_to_vector(), []
    agent.learn(steps, lambda local, _: illegal.append(local["infos"][0]["illegal_action"]) is None)
    assert (len(illegal), any(illegal)) == (steps, False)
    assert len(agent.ep_info_buffer) > 0
    after = agent.policy.parameters_to_vector()
    assert np.isfinite(after).all() and (after != before).any()
