"""Train here, deploy there: a policy file branches for SCIP through Ecole, beside SCIP's own pseudocost rule.

usage: python examples/transfer.py POLICY FILE...

It needs ecole and branchwork[learning] in one environment.
"""

import argparse
from statistics import geometric_mean

import ecole
import torch

from branchwork.learning import Graph, GraphNetwork, load_policy

PARAMS = {"separating/maxrounds": 0, "presolving/maxrestarts": 0}
FIRST = 536870911  # the highest priority of a branching rule


def nodes_with_policy(network: GraphNetwork, file: str, seed: int) -> float:
    env = ecole.environment.Branching(reward_function=ecole.reward.NNodes().cumsum(), scip_params=PARAMS)
    env.seed(seed)
    observation, action_set, nodes, done, _ = env.reset(file)
    while not done:
        with torch.no_grad():
            scores = network(Graph.of(observation, action_set))
        observation, action_set, nodes, done, _ = env.step(action_set[int(scores.argmax())])
    return float(nodes)


def nodes_with_pseudocosts(file: str, seed: int) -> float:
    env = ecole.environment.Configuring(reward_function=ecole.reward.NNodes(), scip_params=PARAMS)
    env.seed(seed)
    env.reset(file)
    _, _, nodes, _, _ = env.step({"branching/pscost/priority": FIRST})
    return float(nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    network, runs = load_policy(args.policy), []
    print(f"{'policy':>8} {'pscost':>8}  nodes in SCIP")
    for file in args.files:
        runs.append((nodes_with_policy(network, file, args.seed), nodes_with_pseudocosts(file, args.seed)))
        print("{:8.0f} {:8.0f} ".format(*runs[-1]), file, flush=True)
    means = (geometric_mean(max(nodes, 1) for nodes in side) for side in zip(*runs, strict=True))
    print("{:8.1f} {:8.1f}  geometric mean".format(*means))


if __name__ == "__main__":
    main()
