"""Counters, clocks, integrals, and arithmetic on them."""

import math

import branchwork as ecole

reward = ecole.reward
twice = reward.NNodes()
functions = {
    "nodes": reward.NNodes(),
    "total": reward.NNodes().cumsum(),
    "iterations": reward.LpIterations(),
    "formula": -1.5 * reward.LpIterations() ** 2 + abs(3 - reward.NNodes()).sqrt() / reward.Constant(2),
    "applied": math.floor((reward.NNodes() + 1).log2().apply(lambda x: 10 * x)) % 7,
    "twice": twice + twice,
    "done": reward.IsDone(),
    "seconds": reward.SolvingTime(wall=True),
    "primal": reward.PrimalIntegral(wall=True, bound_function=lambda model: (2000, 0)),
    "dual": reward.DualIntegral(wall=True, bound_function=lambda model: (0, 2000)),
    "gap": reward.PrimalDualIntegral(wall=True, bound_function=lambda model: (0, 2000)),
}
env = ecole.environment.Branching(
    observation_function=None, reward_function=functions, scip_params={"presolving/maxrestarts": 0}
)
for episode in range(2):
    _, action_set, values, done, _ = env.reset("knapsack.lp")
    steps = [values]
    while not done:
        _, action_set, values, done, _ = env.step(action_set[0])
        steps.append(values)
    total = {name: sum(values[name] for values in steps) for name in functions}
    scip = env.model.as_pyscipopt()
    print("episode", episode, {type(value).__name__ for values in steps for value in values.values()}, total["done"])
    print("nodes", total["nodes"] == steps[-1]["total"] == total["twice"] == scip.getNTotalNodes())
    print("iterations", total["iterations"] == scip.getNLPIterations())
    print(
        "formula", all(v["formula"] == -1.5 * v["iterations"] ** 2 + math.sqrt(abs(3 - v["nodes"])) / 2 for v in steps)
    )
    print("applied", all(v["applied"] == math.floor(10 * math.log2(v["nodes"] + 1)) % 7 for v in steps))
    print("integrals", [0 < total[name] < 2 * 2000 * total["seconds"] for name in ("primal", "dual", "gap")])

try:
    ecole.environment.Configuring(reward_function=1 / reward.IsDone()).reset("knapsack.lp")
except ZeroDivisionError:
    print("ZeroDivisionError")
