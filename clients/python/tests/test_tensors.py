import numpy as np
import pytest

import branchwork as bw

torch = pytest.importorskip("torch")


@pytest.fixture
def decisions(auction, textbook):
    """Observations and action sets, from models of different sizes."""
    env = bw.environment.Branching()
    return [env.reset(auction)[:2], env.reset(textbook)[:2], env.reset(auction)[:2]]


def column_sums(observation):
    """For each variable, the sum of its edges times their rows' first feature."""
    matrix = np.zeros(observation.edge_features.shape)
    matrix[tuple(observation.edge_features.indices)] = observation.edge_features.values
    return observation.row_features[:, 0] @ matrix


def test_to_torch_converts_any_observation_and_shares_nothing(auction):
    functions = {"graph": bw.Default, "rest": (bw.observation.Pseudocosts(), bw.observation.Tree(), None)}
    observation = bw.environment.Branching(functions).reset(auction)[0]
    converted = bw.tensors.to_torch(observation)
    graph, (scores, tree, nothing) = converted["graph"], converted["rest"]
    sums = graph.row_features[:, 0] @ graph.edge_features.to_dense()
    assert sums.numpy() == pytest.approx(column_sums(observation["graph"]), abs=1e-5)
    assert np.array_equal(scores.numpy(), observation["rest"][0], equal_nan=True)
    assert (tree.id.dtype, nothing) == (torch.int64, None)
    graph.variable_features.zero_()
    assert observation["graph"].variable_features.any()


def test_a_batch_keeps_each_graphs_messages_and_candidates(decisions):
    graph = bw.tensors.batch(*zip(*decisions, strict=True))
    rows, variables = graph.edge_index
    messages = graph.edge_attr[:, 0] * graph.row_features[rows, 0]
    scores = torch.zeros(len(graph.variable_features)).index_add(0, variables, messages)[graph.candidates]
    table = graph.by_graph(scores)
    for k, (observation, action_set) in enumerate(decisions):
        assert table[k, : len(action_set)].numpy() == pytest.approx(column_sums(observation)[action_set], abs=1e-5)
        assert table[k, len(action_set) :].isneginf().all()
    best = graph.best_actions(graph.variable_features[graph.candidates, 9])
    assert best.tolist() == [actions[seen.variable_features[actions, 9].argmax()] for seen, actions in decisions]


def test_geometric_loaders_renumber_candidates_and_edges(decisions):
    loader = pytest.importorskip("torch_geometric.loader")
    graph = bw.tensors.batch(*zip(*decisions, strict=True))
    (loaded,) = loader.DataLoader([bw.tensors.to_geometric(*decision) for decision in decisions], batch_size=3)
    for data in loaded, bw.tensors.to_geometric_batch(*zip(*decisions, strict=True)):
        assert data.validate()
        assert torch.equal(data["variable"].x, graph.variable_features)
        assert torch.equal(data["variable"].candidate_index, graph.candidates)
        assert torch.equal(data["row", "has", "variable"].edge_index, graph.edge_index)
        assert torch.equal(data["variable", "in", "row"].edge_index, graph.edge_index.flip(0))
        assert torch.equal(data.n_candidates, graph.n_candidates)


@pytest.mark.parametrize("padded", [False, True])
def test_a_pools_batch_is_that_of_its_episodes(auction, padded):
    with bw.Pool(num_envs=2, instances=auction, padded=padded) as pool:
        observations, _ = pool.reset(seed=0)
        singles = [bw.observation.NodeBipartite().extract(env.unwrapped.core.model) for env in pool.envs]
        expected = bw.tensors.batch(singles, map(np.flatnonzero, observations["action_mask"]))
    assert all(map(torch.equal, bw.tensors.batch(observations), expected))


def test_other_graphs_convert_and_the_rest_is_refused(auction, decisions):
    graph = bw.tensors.Bipartite.of(bw.observation.MilpBipartite().extract(auction))
    assert (graph.n_variables.item(), graph.n_candidates.item()) == (auction.shape[1], 0)
    with pytest.raises(TypeError, match="NoneType is no bipartite graph"):
        bw.tensors.batch([None])
    with pytest.raises(ValueError, match="action set"):
        bw.tensors.Bipartite.of(decisions[1][0], decisions[0][1])
