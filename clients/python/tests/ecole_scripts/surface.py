"""Environments, data functions, seeding, the model and the exceptions."""

import copy
import pickle

import branchwork as ecole

PARAMS = {"separating/maxrounds": 0, "presolving/maxrestarts": 0, "limits/time": 3600, "timing/clocktype": 1}


class StepCount:
    def before_reset(self, model):
        self.count = 0

    def extract(self, model, done):
        self.count += 1
        return self.count


class CountingBranching(ecole.environment.Branching):
    __DefaultObservationFunction__ = ecole.observation.Pseudocosts
    __DefaultInformationFunction__ = StepCount


def play(env, instance):
    actions = []
    _, action_set, _, done, info = env.reset(instance)
    while not done:
        actions.append(int(action_set[0]))
        observation, action_set, reward, done, info = env.step(action_set[0])
    return actions, (observation, action_set, reward), info


def raised(call, *args):
    for kind in ecole.MarkovError, ecole.scip.ScipError:
        try:
            call(*args)
        except kind:
            return kind.__name__
        except Exception:
            pass
    return None


env = CountingBranching(scip_params=PARAMS)
print("before reset", env.model, env.can_transition, env.scip_params == PARAMS, raised(env.step, 0))
env.seed(7)
actions, last, count = play(env, "knapsack.lp")
print("at the end", last, count == len(actions) + 1, env.model.is_solved, round(env.model.primal_bound))
env.seed(7)
print("repeatable", play(env, ecole.scip.Model.from_file("knapsack.lp"))[0] == actions, raised(env.step, 0))

env = ecole.environment.Branching(
    observation_function=(ecole.Default, None, 3),
    reward_function={"z": ecole.Default, "a": [1.5, StepCount()]},
    information_function=ecole.data.TimedFunction(ecole.observation.NodeBipartite(), wall=True),
    scip_params=PARAMS,
)
observation, action_set, reward, done, seconds = env.reset("knapsack.lp")
print("nested", type(observation).__name__, type(observation[0]).__name__, observation[1:], reward, seconds > 0)
print(
    "parsed", [type(ecole.data.parse(given, None)).__name__ for given in (None, 1, (), {})], ecole.Default == "Default"
)
for action, kind in (10**6, ValueError), (-1, TypeError), (0.5, TypeError), (None, TypeError):
    env.reset("knapsack.lp")
    try:
        env.step(action)
    except kind:
        print("action", action, kind.__name__)

rng = ecole.RandomGenerator()
rng.discard(9999)
print("twister", rng(), ecole.RandomGenerator(2**32 + 1)(), rng.min_seed, rng.max_seed)
print("copies", copy.copy(rng) == rng, pickle.loads(pickle.dumps(rng))() == rng(), ecole.RandomGenerator(1) == rng)
ecole.seed(3)
first, second = ecole.spawn_random_generator(), ecole.spawn_random_generator()
ecole.seed(3)
print("spawned", ecole.environment.Configuring().rng == first, first(), first(), second())

model = ecole.scip.Model.from_file("knapsack.lp")
model.name = "renamed"
model.set_params({"limits/nodes": 1.0, "limits/gap": 0})
model.disable_cuts()
print("model", model.name, model.stage.name, model.get_param("limits/nodes"), model.get_params()["limits/gap"])
print("refused", raised(model.set_param, "no/such", 1), raised(model.set_param, "limits/gap", -1.0))
print("unreadable", raised(ecole.scip.Model.from_file, "missing.lp"))
try:
    model.set_param("limits/nodes", 1.5)
except RuntimeError:
    print("lossy RuntimeError")
twin = model.copy_orig()
print("copy", twin == model, model == model, twin.get_param("limits/nodes"))
twin.transform_prob()
print("stage", twin.stage.name)
twin.presolve()
print("stage", twin.stage.name)
twin.solve()
print("at the limit", twin.stage.name, twin.is_solved, twin.dual_bound > twin.primal_bound)
twin.set_param("limits/nodes", -1)
twin.solve()
print("solved", twin.stage.name, twin.is_solved, round(twin.primal_bound), round(twin.dual_bound))
model.write_problem("written.mps")
written = ecole.scip.Model.from_file("written.mps")
written.disable_presolve()
written.solve()
print("written", round(written.primal_bound), ecole.scip.Model.prob_basic("empty").name)
