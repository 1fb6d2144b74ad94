"""What a step returns is the user's: it is never changed by, and never changes, what another step returns."""

import dataclasses
import inspect
import pickle

import numpy as np

import branchwork as bw
from branchwork._observation import _Observation


def every_observation():
    kinds = (kind for _, kind in inspect.getmembers(bw.observation, inspect.isclass) if issubclass(kind, _Observation))
    return {
        kind.__name__: kind()
        for kind in kinds
        if kind.__name__[0] != "_"
        and all(p.default is not p.empty for p in inspect.signature(kind).parameters.values())
    }


class OnDemand:
    """Asks again for what the environment has declared, and for the model's own arrays."""

    def before_reset(self, model):
        self.functions = bw.data.parse(every_observation())

    def extract(self, model, done):
        return self.functions.extract(model, done), model.solution, model.node_lp(), model.to_arrays()


def leaves(value):
    """All arrays and other values inside."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if not isinstance(value, dict | list | tuple):
        return [value]
    return [leaf for part in (value.values() if isinstance(value, dict) else value) for leaf in leaves(part)]


def arrays(value):
    return [leaf for leaf in leaves(value) if isinstance(leaf, np.ndarray)]


def spoil(value):
    for array in arrays(value):
        array[...] = 77


def test_keeping_or_spoiling_an_observation_touches_no_other(auction):
    decisions = ["configure", "branch", "node", "cut", "heuristic", "primal"]
    params = {"numerics/conditionfreq": 1, "separating/maxroundsroot": 2}
    env = bw.environment.Joint((every_observation(), OnDemand()), params=params, decisions=decisions)
    env.seed(0)
    kept, snapshots, seen = [], [], set()
    for k in range(16):
        kept.append((env.step(bw.Default) if k else env.reset(auction))[:2])
        snapshots.append(pickle.loads(pickle.dumps(kept[-1])))
        seen |= {name for name, value in kept[-1][0][0].items() if value is not None}
    assert seen == set(every_observation())

    env.seed(0)
    for k, snapshot in enumerate(snapshots):
        observation, action_set = (env.step(bw.Default) if k else env.reset(auction))[:2]
        expected = snapshot[0][1]
        spoil((observation[0], action_set))  # what was asked again at the same step must stay
        np.testing.assert_equal(arrays(observation[1]), arrays(expected))
        spoil(observation[1])
        if k == 8:
            env = env.fork()
    np.testing.assert_equal(leaves(kept), leaves(snapshots))
