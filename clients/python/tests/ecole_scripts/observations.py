"""The observations' attributes, feature names and values. Khalil2016 corrupts memory in conda-forge's Ecole."""

import copy
import pickle

import numpy as np

import branchwork as ecole

functions = {
    "graph": ecole.observation.NodeBipartite(cache=False),
    "strong": ecole.observation.StrongBranchingScores(pseudo_candidates=False),
    "pseudocosts": ecole.observation.Pseudocosts(),
    "nothing": ecole.observation.Nothing(),
}
plain = {"presolving/maxrounds": 0, "separating/maxrounds": 0, "separating/maxroundsroot": 0}
env = ecole.environment.Branching(observation_function=functions, scip_params=plain)
observation, action_set, _, _, _ = env.reset("knapsack.lp")
graph = pickle.loads(pickle.dumps(copy.deepcopy(observation["graph"])))
variables, rows, edges = graph.VariableFeatures, graph.RowFeatures, graph.edge_features
print(list(observation), observation["nothing"])
print(list(variables.__members__), list(rows.__members__), rows.is_tight.name, rows.is_tight.value)
print(graph.variable_features.shape, graph.row_features.shape, edges.shape, edges.indices.shape, edges.nnz)

# Ecole permutes rows and columns, so values are compared in sorted order.
x = graph.variable_features[:, variables.solution_value]
dense = np.zeros(edges.shape)
dense[edges.indices[0], edges.indices[1]] = edges.values
print("feasible", bool(np.all(dense @ x <= graph.row_features[:, rows.bias] + 1e-5)))
print("fractional", set(np.flatnonzero(abs(x - x.round()) > 1e-5)) == set(action_set.astype(int)))
print("bias", [f"{value:.3f}" for value in sorted(graph.row_features[:, rows.bias])])
for name in "strong", "pseudocosts":
    print(name, observation[name].shape, bool(np.isfinite(observation[name][action_set]).all()))

functions = ecole.observation.MilpBipartite(normalize=False), ecole.observation.Hutter2011()
(milp, hutter), _, _, _, _ = ecole.environment.Configuring(observation_function=functions).reset("knapsack.lp")
print(list(milp.VariableFeatures.__members__), list(milp.ConstraintFeatures.__members__))
print(milp.variable_features.sum(axis=0).tolist(), sorted(milp.constraint_features[:, 0].tolist()))
print(milp.edge_features.shape, float(milp.edge_features.values.sum()))
print(list(hutter.Features.__members__))
print([f"{hutter.features[k]:.2f}" for k in (*range(15), hutter.Features.lp_objective_value)])
khalil = ecole.observation.Khalil2016Obs
print(khalil.n_static_features, khalil.n_dynamic_features, list(khalil.Features.__members__))
