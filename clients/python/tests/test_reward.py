import math
import time

import numpy as np
import pytest

import branchwork as bw


class Seven:
    def before_reset(self, model):
        pass

    def extract(self, model, done):
        return 7


@pytest.mark.parametrize(
    "expression",
    [
        lambda x: -x + 1,
        lambda x: 1 - x * 3,
        lambda x: (2 / x) ** 2,
        lambda x: 2**x // 0.3,
        lambda x: 7 % x - x / 4,
        lambda x: np.float64(2) * abs(-x),
        lambda x: round(x) + math.floor(x) * math.ceil(x) - math.trunc(+x),
    ],
)
def test_operators_act_on_the_values(textbook, expression):
    value = expression(bw.reward.Constant(2.6)).extract(textbook)
    assert type(value) is float
    assert value == expression(2.6)


def test_methods_act_on_the_values(textbook):
    for name in ("exp", "log", "log2", "log10", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "tanh", "isnan"):
        assert getattr(bw.reward.Constant(0.3), name)().extract(textbook) == getattr(math, name)(0.3)
    assert (bw.reward.Constant(1) + Seven()).apply(lambda x: x * x).extract(textbook) == 64
    with pytest.raises(ZeroDivisionError):
        (1 / bw.reward.Constant()).extract(textbook)


def test_increases_add_up_to_the_statistics_in_every_episode(auction):
    functions = {
        "nodes": bw.reward.NNodes(),
        "lp_iterations": bw.reward.LpIterations(),
        "work": bw.reward.Work(),
        "solver_seconds": bw.reward.SolvingTime(),
        "total_seconds": bw.reward.SolvingTime(wall=True),
    }
    env = bw.environment.Branching(None, {name: f.cumsum() for name, f in functions.items()}, bw.reward.IsDone())
    for _ in range(2):
        _, _, totals, done, ended = env.reset(auction)
        while not done:
            assert ended == 0
            _, _, totals, done, ended = env.step(bw.Default)
        assert ended == 1
        assert totals == pytest.approx({name: getattr(env.model.statistics, name) for name in functions})
        assert min(totals.values()) > 0


def test_only_the_wall_clock_counts_the_agent(auction):
    env = bw.environment.Branching(None, (bw.reward.SolvingTime(), bw.reward.SolvingTime(wall=True)))
    env.reset(auction)
    time.sleep(0.05)
    solver, total = env.step(bw.Default)[2]
    assert total - solver >= 0.05


def test_a_reward_works_without_being_declared(auction):
    env = bw.environment.Branching()
    env.reset(auction)
    work = bw.reward.Work()
    assert [work.extract(env.model), work.extract(env.model)] == [env.model.statistics.work, 0]
