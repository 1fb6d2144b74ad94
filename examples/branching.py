"""Play one episode: an agent in Python chooses every branching variable of a MILP.

usage: python examples/branching.py [FILE] [--seed N] [--rule strong|pseudocost|fractional]
"""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

import branchwork as bw

FRACTION = bw.observation.NodeBipartiteObs.VariableFeatures.solution_frac
REPORT_INTERVAL = 0.2  # seconds


class Fractionality:
    """An observation function of our own, on top of a built-in one: each variable's distance from an integer."""

    def __init__(self) -> None:
        self.graph = bw.observation.NodeBipartite()

    def before_reset(self, model: bw.Model) -> None:
        self.graph.before_reset(model)

    def extract(self, model: bw.Model, done: bool) -> NDArray[np.float32]:
        graph = self.graph.extract(model, done)
        assert graph is not None  # environments ask for observations only at a decision
        fraction = graph.variable_features[:, FRACTION]
        return np.minimum(fraction, 1 - fraction)


RULES = {
    "strong": bw.observation.StrongBranchingScores,
    "pseudocost": bw.observation.Pseudocosts,
    "fractional": Fractionality,
}


def report(step: int, model: bw.Model) -> None:
    s = model.statistics
    print(f"{step:7} {s.nodes:7} {s.open_nodes:7} {s.dual_bound:13.6g} {s.primal_bound:13.6g} {s.total_seconds:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Play one episode of branching decisions.")
    parser.add_argument("file", nargs="?", help="an MPS or LP file (default: a generated set-cover instance)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rule", choices=RULES, default="pseudocost", help="the scores that the agent follows")
    args = parser.parse_args()

    generator = bw.instance.SetCoverGenerator()
    generator.seed(args.seed)
    env = bw.environment.Branching(
        observation_function=RULES[args.rule](), reward_function=-bw.reward.NNodes(), params={"limits/time": 60}
    )
    env.seed(args.seed)

    scores, action_set, total_reward, done, _ = env.reset(args.file or next(generator))
    assert env.model is not None
    print(env.model)
    print(f"{'step':>7} {'nodes':>7} {'open':>7} {'dual bound':>13} {'primal bound':>13} {'seconds':>8}")
    steps, next_report = 0, 0.0
    while not done:
        assert action_set is not None
        if time.monotonic() >= next_report:
            report(steps, env.model)
            next_report = time.monotonic() + REPORT_INTERVAL
        scores, action_set, reward, done, _ = env.step(action_set[scores[action_set].argmax()])
        total_reward += reward
        steps += 1
    report(steps, env.model)
    print(f"{env.model.status}: objective {env.model.primal_bound:.10g} in {steps} steps, reward {total_reward:.0f}")


if __name__ == "__main__":
    try:
        main()
    except bw.Error as error:
        raise SystemExit(str(error)) from None
