import gc
import signal
import subprocess
import sys
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import branchwork as bw

SHORT = {"instances": bw.instance.CombinatorialAuctionGenerator(60, 250), "params": {"limits/nodes": 8}}


def first_legal(observations):
    return observations["action_mask"].argmax(1)


def without_ids(result):
    return *result[:-1], {key: value for key, value in result[-1].items() if "env_id" not in key}


@pytest.mark.parametrize("padded", [False, True])
def test_a_pool_is_gymnasiums_own_vector_environment(padded):
    pool = gymnasium.make_vec("branchwork/Branching-v0", 3, padded=padded, **SHORT)
    plain = SyncVectorEnv(
        [lambda: bw.gym.Branching(padded=padded, **SHORT)] * 3, autoreset_mode=AutoresetMode.SAME_STEP
    )
    assert isinstance(pool, bw.Pool)
    assert (pool.observation_space, pool.metadata) == (
        plain.observation_space,
        {"autoreset_mode": plain.autoreset_mode},
    )
    ours, endings = pool.reset(seed=5), 0
    assert ours[0] in pool.observation_space
    assert data_equivalence(without_ids(ours), plain.reset(seed=5), exact=True)
    for _ in range(20):
        actions = first_legal(ours[0])
        ours = pool.step(actions)
        assert data_equivalence(without_ids(ours), plain.step(actions), exact=True)
        endings += (ours[2] | ours[3]).sum()
    assert endings >= 3


def test_asynchronous_episodes_are_those_of_single_environments():
    seen = [[] for _ in range(4)]
    with bw.Pool(bw.gym.NodeSelection, 4, batch_size=2, **SHORT) as pool:
        pool.async_reset(seed=10)
        while min(map(len, seen)) < 12:
            observations, rewards, _, _, info = pool.recv()
            assert len(rewards) == 2
            for number, features, reward in zip(info["env_id"], observations["node_features"], rewards, strict=True):
                seen[number].append((features, float(reward)))
            pool.send(first_legal(observations), info["env_id"])
    for number, steps in enumerate(seen):
        env = bw.gym.NodeSelection(**SHORT)
        observation, reward = env.reset(seed=10 + number)[0], 0.0
        for step in steps[:12]:
            assert data_equivalence(step, (observation["node_features"], reward), exact=True)
            observation, reward, terminated, truncated, _ = env.step(0)
            if terminated or truncated:
                observation, _ = env.reset()


def test_misuse_is_refused_and_changes_nothing():
    with bw.Pool(num_envs=2, batch_size=1, **SHORT) as pool:
        with pytest.raises(bw.MarkovError, match="nothing is running"):
            pool.recv()
        actions = first_legal(pool.reset(seed=0)[0])
        for wrong in [actions[0], -1], [actions[0]], [0.5, 0.5]:
            with pytest.raises(ValueError, match="illegal action"):
                pool.step(wrong)
        pool.send(actions[:1], [0])
        for numbers in [0], [1, 1], [2]:
            with pytest.raises(bw.MarkovError, match=r"await an action are \[1\]"):
                pool.send([0] * len(numbers), numbers)
        info = pool.recv()[4]
        assert (info["env_id"].tolist(), info["illegal_action"].tolist()) == ([0], [False])
    with pytest.raises(bw.MarkovError, match="closed"):
        pool.reset()
    with pytest.raises(TypeError, match=r"branchwork\.gym"):
        bw.Pool("CartPole-v1", 1)


def test_an_episodes_error_reaches_the_caller_and_a_reset_recovers(tmp_path):
    with bw.Pool(num_envs=2, **SHORT) as pool:
        with pytest.raises(ValueError, match="cannot read"):
            pool.reset(options={"instance": tmp_path / "missing.mps"})
        assert pool.reset()[0]["action_mask"].any(1).all()


def test_an_interrupt_stops_every_episode_and_a_reset_recovers():
    # After its rounds of cuts, each episode solves up to the limit within one step.
    endless = bw.instance.CombinatorialAuctionGenerator(200, 1000)
    options = {
        "instances": endless,
        "params": {"separating/maxroundsroot": 1, "branching/rule": "random", "limits/time": 100},
    }
    with bw.Pool(bw.gym.CutSelection, 2, **options) as pool:
        pool.reset(seed=0)
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            while True:
                pool.step(np.full(2, pool.single_action_space.n - 1))
        assert [env.core.model.status for env in pool.envs] == ["interrupted"] * 2
        with pytest.raises(bw.MarkovError):
            pool.step([0, 0])
        small = next(bw.instance.CombinatorialAuctionGenerator())
        assert pool.reset(options={"instance": small})[0]["action_mask"].any(1).all()


def test_episodes_share_a_plain_iterator_and_an_open_pool_lets_python_exit():
    script = """
import branchwork as bw
def models():
    yield from bw.instance.CombinatorialAuctionGenerator()
pool = bw.Pool(bw.gym.NodeSelection, 4, instances=models())
pool.reset()
print(len({env.core.model.dual_bound for env in pool.envs}))
pool.async_reset()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, result.stderr) == (0, "4\n", "")


def test_a_forgotten_pool_ends_its_threads():
    before = set(threading.enumerate())
    pool = bw.Pool(num_envs=2, **SHORT)
    pool.reset()
    threads = [thread for thread in set(threading.enumerate()) - before if "pool" in thread.name]
    del pool
    gc.collect()
    for thread in threads:
        thread.join(30)
    assert [thread.is_alive() for thread in threads] == [False, False]
