"""The contract of every environment, as clients/go/contract_test.go states it for Go."""

import dataclasses
import json
import pickle
import random
import subprocess
import sys
import time

import numpy as np
import pytest

import branchwork as bw
from branchwork._embedded import BINARY
from branchwork.dynamics import _BY_NAME

STEPS = 12
JOINT = [name for name in ("branch", "node", "cut", "heuristic") if name in _BY_NAME]
ENVIRONMENTS = {
    **{name: (kind, {}) for name, kind in vars(bw.environment).items() if hasattr(kind, "__Dynamics__")},
    "Joint": (bw.environment.Joint, {"decisions": JOINT}),
    "Branching on pseudo candidates": (bw.environment.Branching, {"pseudo_candidates": True}),
    "Configuring after the root": (bw.environment.Configuring, {"after_root": True}),
}
OBSERVATIONS = [
    kind
    for name, kind in vars(bw.observation).items()
    if name == getattr(kind, "_name", None) and name != "PolicyScores"  # which needs a file
]


class Calls:
    """A user's function with a state of its own."""

    def before_reset(self, model):
        self.count = 0

    def extract(self, model, done):
        self.count += 1
        return self.count


def random_action(env, action_set, generator):
    if env.decision == "configure":
        return {"branching/rule": generator.choice(["relpscost", "pscost", "mostinf", "random"])}
    if env.decision in ("cut", "heuristic"):
        return generator.sample(action_set.tolist(), generator.randint(0, min(len(action_set), 5)))
    return generator.choice(action_set)


class Player:
    """Takes random legal actions that depend on nothing but the episode, and keeps a transcript."""

    def __init__(self, name, instance, seed=1, params=None, **functions):
        kind, options = ENVIRONMENTS[name]
        functions = {"reward_function": bw.reward.Work().cumsum(), "information_function": Calls()} | functions
        self.make = lambda: kind(params={"limits/nodes": 15} if params is None else params, **functions, **options)
        self.env, self.transcript = self.make(), []
        self.env.seed(seed)
        self.record(self.env.reset(instance))
        assert not self.done

    def record(self, transition):
        self.observation, self.action_set, reward, self.done, info = transition
        assert self.action_set is None or self.action_set.dtype == np.int64
        statistics = self.env.model.statistics._replace(solver_seconds=0, total_seconds=0, memory_bytes=0)
        self.transcript.append((self.env.decision, np.asarray(self.action_set).tolist(), reward, info, statistics))

    def play(self, meddle=lambda player: None, steps=STEPS):
        generator = random.Random(0)
        while not self.done and len(self.transcript) <= steps:
            meddle(self)
            self.record(self.env.step(random_action(self.env, self.action_set, generator)))
        if not self.done:
            self.record(self.env.finish())
        return self.transcript


@pytest.fixture(params=ENVIRONMENTS)
def name(request):
    return request.param


@pytest.fixture
def solved(auction, tmp_path):
    """What the command line finds with seed 1."""
    auction.write_problem(tmp_path / "auction.mps")
    return json.loads(subprocess.check_output([BINARY, "solve", tmp_path / "auction.mps", "--seed", "1", "--json"]))


def test_random_actions_reach_the_optimum(name, auction, solved):
    player = Player(name, auction, params={}, information_function=bw.Default)
    ending, model = player.play(steps=100)[-1][3], player.env.model
    assert ending == {"status": model.status, "truncated": not model.is_solved}
    if name == "GomoryCuts":
        assert model.dual_bound >= solved["objective"] - 1e-6
    else:
        assert (model.status, model.primal_bound) == ("optimal", pytest.approx(solved["objective"]))


def test_default_actions_give_the_tree_of_solve(name, auction, solved):
    if name == "GomoryCuts":
        pytest.skip("it has no tree")
    player = Player(name, auction, params={})
    while not player.done:
        player.record(player.env.step(bw.Default))
    s = player.env.model.statistics
    assert (s.nodes, s.lp_iterations, s.work) == (solved["nodes"], solved["lp_iterations"], solved["work"])


def test_unequal_seeds_differ(name, auction):
    # The seed can vary a sequence of LPs only where they have ties.
    instance = next(bw.instance.IndependentSetGenerator(100)) if name == "GomoryCuts" else auction
    assert Player(name, instance, seed=1).play() != Player(name, instance, seed=2).play()


def look(player):
    for kind in OBSERVATIONS:
        kind().extract(player.env.model, False)
    player.env.expert()
    player.env.tree()


def try_illegal_actions(player):
    offered = set() if player.action_set is None else set(player.action_set)
    for action in (-1, min(set(range(10_000)) - offered), 2**70, None, "first", {"no/such": 1}, [-1], ([-1], [0.0])):
        with pytest.raises(ValueError, match="illegal action"):
            player.env.step(action)


def step_a_fork(player):
    with player.env.fork() as fork:
        fork.step(bw.Default)


def move_to_a_fork(player):
    with player.env as parent:
        player.env = parent.fork()


def move_to_a_pickled_copy(player):
    if len(player.transcript) % 7 == 1:
        player.env = pickle.loads(pickle.dumps(player.env))


def think(player):
    time.sleep(0.001)


def test_meddling_changes_nothing(name, auction):
    expected = Player(name, auction, observation_function=None).play()
    for meddle in look, try_illegal_actions, step_a_fork, move_to_a_fork, move_to_a_pickled_copy, think:
        assert Player(name, auction).play(meddle) == expected, meddle.__name__


def plain(value):
    """An observation as nested containers of arrays."""
    return dataclasses.asdict(value) if dataclasses.is_dataclass(value) else value


def test_patched_observations_equal_whole_ones(name, auction):
    def compare(player):
        fork = player.env.fork()  # is sent everything anew
        for kind, patched in zip(OBSERVATIONS, player.observation, strict=True):
            np.testing.assert_equal(plain(patched), plain(kind().extract(fork.model, False)), kind.__name__)

    Player(name, auction, observation_function=[kind() for kind in OBSERVATIONS]).play(compare, steps=6)


def test_a_saved_episode_continues_bit_for_bit(name, auction, tmp_path):
    def move_to_a_restored_one(player):
        if len(player.transcript) % 7 == 1:
            player.env.save(tmp_path / "episode")
            player.env, transcript = player.make(), player.transcript
            player.record(player.env.restore(tmp_path / "episode"))
            assert transcript.pop() == transcript[-1]

    expected = Player(name, auction, information_function=None).play()
    assert Player(name, auction, information_function=None).play(move_to_a_restored_one) == expected


def test_another_process_restores_an_episode(auction, tmp_path):
    env = bw.environment.Branching()
    action_set = env.reset(auction)[1]
    env.step(action_set[-1])
    env.save(tmp_path / "episode")
    env.finish()
    script = (
        "import sys, branchwork as bw; env = bw.environment.Branching(); env.restore(sys.argv[1]); env.finish(); "
        "print(env.model.statistics.work)"
    )
    output = subprocess.check_output([sys.executable, "-W", "error", "-c", script, tmp_path / "episode"])
    assert int(output) == env.model.statistics.work

    other = bw.environment.NodeSelection()
    with pytest.warns(UserWarning, match="goes on from its incumbent and open nodes"):
        other.restore(tmp_path / "episode")
    other.finish()
    assert other.model.primal_bound == pytest.approx(env.model.primal_bound)
    with pytest.raises(ValueError, match="saved episode"):
        other.restore(__file__)
