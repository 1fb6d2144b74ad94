import copy
import math
import pickle

import numpy as np
import pytest

import branchwork as bw
from branchwork._arrays import Mirror
from branchwork.v1 import solver_pb2 as pb

Variable = bw.observation.NodeBipartiteObs.VariableFeatures
Row = bw.observation.NodeBipartiteObs.RowFeatures


def arrays(obs):
    edges = obs.edge_features
    return [obs.variable_features, obs.row_features, edges.values, edges.indices, obs.original_columns]


def assert_same(ours, theirs):
    assert ours.edge_features.shape == theirs.edge_features.shape
    for a, b in zip(arrays(ours), arrays(theirs), strict=True):
        np.testing.assert_array_equal(a, b, strict=True)


def test_values_worked_out_by_hand(textbook):
    functions = {
        "graph": bw.observation.NodeBipartite(),
        "strong": bw.observation.StrongBranchingScores(),
        "pseudocost": bw.observation.Pseudocosts(),
    }
    obs, action_set, *_ = bw.environment.Branching(functions).reset(textbook)
    assert action_set.tolist() == [1]

    # min -5.5x - 4.5y, with 6x + 4y <= 24 and -x - 2y >= -6. Both rows bind, with duals -0.8125 and 0.625.
    c, wood, time = math.hypot(5.5, 4.5), math.hypot(6, 4), math.hypot(1, 2)
    variables = np.zeros((2, 19))
    variables[:, Variable.objective] = -5.5 / c, -4.5 / c
    variables[:, Variable.solution_value] = 3, 1.5
    variables[:, Variable.solution_frac] = 0, 0.5
    for flag in Variable.is_type_integer, Variable.has_lower_bound, Variable.has_upper_bound, Variable.is_basis_basic:
        variables[:, flag] = 1
    rows = np.zeros((2, 5))
    rows[:, Row.bias] = 24 / wood, 6 / time
    rows[:, Row.objective_cosine_similarity] = -51 / wood / c, -14.5 / time / c
    rows[:, Row.is_tight] = 1
    rows[:, Row.dual_solution_value] = -0.8125 / wood / c, -0.625 / time / c

    graph = obs["graph"]
    np.testing.assert_allclose(graph.variable_features, variables, atol=1e-6)
    np.testing.assert_allclose(graph.row_features, rows, atol=1e-6)
    np.testing.assert_allclose(graph.edge_features.values, [6 / wood, 4 / wood, 1 / time, 2 / time], atol=1e-6)
    assert graph.edge_features.indices.tolist() == [[0, 0, 1, 1], [0, 1, 0, 1]]
    assert (graph.edge_features.shape, graph.edge_features.nnz) == ([2, 2], 4)
    assert [a.dtype for a in arrays(graph)] == [np.float32] * 3 + [np.int64] * 2

    # The LP's value is 23.25. With y <= 1 it is 5.5 * 10/3 + 4.5, and with y >= 2 it is 20.
    np.testing.assert_allclose(obs["strong"], [math.nan, (23.25 - 55 / 3 - 4.5) * 3.25])
    np.testing.assert_allclose(obs["pseudocost"], [math.nan, 0.5 * 0.5])


def test_variables_name_their_columns_in_the_file(auction, tmp_path):
    auction.write_problem(tmp_path / "auction.mps")
    words = [line.split() for line in (tmp_path / "auction.mps").read_text().splitlines()]
    objective = next(w[1] for w in words if w[0] == "N")
    prices = {w[0]: float(w[2]) for w in words if len(w) > 2 and w[1] == objective}
    # Substitutions would change the costs by which the test recognises columns.
    auction.set_params({"presolving/dualagg/enabled": False, "presolving/folding/enabled": False})
    env = bw.environment.Branching((bw.observation.NodeBipartite(), bw.observation.OriginalColumns()))
    (graph, columns), *_ = env.reset(auction)
    assert len(columns) < auction.shape[1], "presolve removed nothing"
    np.testing.assert_array_equal(columns, graph.original_columns)
    assert (np.diff(columns) > 0).all()
    names = env.model.variable_names
    cost = -np.array([prices[names[j]] for j in columns])
    np.testing.assert_allclose(graph.variable_features[:, Variable.objective], cost / np.linalg.norm(cost), rtol=1e-5)


def test_patched_observations_equal_whole_ones_and_belong_to_the_user(auction):
    env = bw.environment.Branching()
    env.seed(0)
    obs, action_set, _, done, _ = env.reset(auction)
    kept = []
    while not done and len(kept) < 30:
        assert_same(obs, bw.observation.NodeBipartite().extract(env.fork().model, False))  # a fork is sent everything
        again = bw.observation.NodeBipartite().extract(env.model, False)
        kept.append((again, copy.deepcopy(obs)))
        action = action_set[0]
        for array in (*arrays(obs), action_set):
            array[...] = -7
        obs.edge_features.shape.clear()
        obs, action_set, _, done, _ = env.step(action)
    assert len(kept) > 10
    for original, snapshot in kept:
        assert_same(original, snapshot)
        assert_same(original, pickle.loads(pickle.dumps(original)))


def test_rows_come_and_go():
    def patch(kept, lengths, indices, values):
        data = {"lengths": np.int32(lengths), "indices": np.int32(indices), "values": np.float32(values)}
        sparse = pb.SparsePatch(name="a", columns=5, kept=kept, **{name: a.tobytes() for name, a in data.items()})
        mirror.apply(pb.Observation(sparse=[sparse]), 0)
        a = mirror.copies()["a"]
        return a.shape, *a.indices.tolist(), a.values.tolist()

    mirror = Mirror()
    assert patch([], [2, 1, 0, 1], [0, 3, 2, 4], [1, 2, 3, 4]) == ([4, 5], [0, 0, 1, 3], [0, 3, 2, 4], [1, 2, 3, 4])
    assert patch([0, 1, 2, 4], [1], [1], [5]) == ([4, 5], [0, 0, 2, 3], [0, 3, 4, 1], [1, 2, 4, 5])
    assert patch([], [], [], []) == ([0, 5], [], [], [])


class Alternating:
    """A user's function that asks the expert at every third step."""

    def __init__(self):
        self.expert = bw.observation.StrongBranchingScores()

    def before_reset(self, model):
        self.expert.before_reset(model)
        model.set_param("limits/nodes", 12)
        self.calls = 0

    def extract(self, model, done):
        self.calls += 1
        return self.expert.extract(model, done) if self.calls % 3 == 1 else None


def test_a_users_function_gets_on_demand_what_others_declare(auction):
    def observations(function):
        env = bw.environment.Branching(function)
        env.seed(0)
        obs, action_set, _, done, _ = env.reset(auction)
        while not done:
            yield obs
            obs, action_set, _, done, _ = env.step(action_set[0])

    on_demand = list(observations(Alternating()))[::3]
    declared = observations(bw.observation.StrongBranchingScores())
    assert 2 <= len(on_demand) <= 4
    for scores in on_demand:
        np.testing.assert_array_equal(scores, next(declared))
        next(declared), next(declared)


def test_nested_functions(textbook):
    env = bw.environment.Branching({"b": (None, 2, [bw.Default]), "a": bw.observation.Nothing()}, None, {"n": 1.5})
    obs, _, reward, _, info = env.reset(textbook)
    assert list(obs) == ["a", "b"]
    assert (obs["a"], obs["b"][:2], reward, info) == (None, [None, 2], None, {"n": 1.5})
    assert isinstance(obs["b"][2][0], bw.observation.NodeBipartiteObs)
    with pytest.raises(TypeError, match="before_reset"):
        bw.environment.Branching(bw.observation.NodeBipartite)


def test_nothing_is_observed_outside_a_decision(textbook):
    assert bw.observation.NodeBipartite().extract(textbook, False) is None
