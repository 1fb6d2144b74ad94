"""The method of Gasse et al. in small: sample a strong-branching expert, fit a model to it, and branch with that."""

import gzip
import pathlib
import pickle

import numpy as np

import branchwork as ecole

PARAMS = {"separating/maxrounds": 0, "presolving/maxrestarts": 0, "limits/time": 3600}
SAMPLES = 20


class MixedExpert:
    """Pseudocost scores, and now and then those of strong branching."""

    def __init__(self, rate):
        self.rate, self.rng = rate, np.random.default_rng(0)
        self.cheap, self.expert = ecole.observation.Pseudocosts(), ecole.observation.StrongBranchingScores()

    def before_reset(self, model):
        self.cheap.before_reset(model)
        self.expert.before_reset(model)

    def extract(self, model, done):
        is_expert = self.rng.random() < self.rate
        return (self.expert if is_expert else self.cheap).extract(model, done), is_expert


env = ecole.environment.Branching(
    observation_function=(MixedExpert(rate=0.2), ecole.observation.NodeBipartite()), scip_params=PARAMS
)
env.seed(0)
files, optima = [], set()
while len(files) < SAMPLES:
    observation, action_set, _, done, _ = env.reset("knapsack.lp")
    while not done:
        (scores, is_expert), graph = observation
        action = action_set[scores[action_set].argmax()]
        if is_expert and len(files) < SAMPLES:
            files.append(pathlib.Path(f"sample_{len(files)}.pkl"))
            with gzip.open(files[-1], "wb") as file:
                pickle.dump([graph, action, action_set, scores], file)
        observation, action_set, _, done, _ = env.step(action)
    optima.add(round(env.model.primal_bound))
print("samples", len(files), "optima", optima)

features, labels = [], []
for path in files:
    with gzip.open(path, "rb") as file:
        graph, action, action_set, scores = pickle.load(file)
    features.append(np.nan_to_num(graph.variable_features[action_set]))
    labels.append(action_set == action)
weights = np.linalg.lstsq(np.vstack(features), np.concatenate(labels).astype(float), rcond=None)[0]
print("weights", weights.shape, bool(np.isfinite(weights).all()))

information = {"nodes": ecole.reward.NNodes().cumsum(), "time": ecole.reward.SolvingTime().cumsum()}
learned = ecole.environment.Branching(information_function=information, scip_params=PARAMS)
graph, action_set, _, done, info = learned.reset("knapsack.lp")
while not done:
    scores = np.nan_to_num(graph.variable_features[action_set]) @ weights
    graph, action_set, _, done, info = learned.step(action_set[scores.argmax()])
print("learned", round(learned.model.primal_bound), info["nodes"] > 1, info["time"] > 0)

default = ecole.environment.Configuring(observation_function=None, information_function=information, scip_params=PARAMS)
default.reset("knapsack.lp")
_, _, _, done, info = default.step({})
print("default", round(default.model.primal_bound), done, info["nodes"] > 1, info["time"] > 0)
