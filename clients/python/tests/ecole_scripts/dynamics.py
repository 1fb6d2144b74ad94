"""The three dynamics, subclasses of them, and dynamics made from the model's callbacks."""

import numpy as np

import branchwork as ecole

PARAMS = {"separating/maxrounds": 0, "presolving/maxrestarts": 0}


class LimitedBranchingDynamics(ecole.dynamics.BranchingDynamics):
    """Takes a known bound at reset, and gives a budget of nodes that starts at the first decision."""

    def __init__(self, budget, pseudo_candidates=True):
        super().__init__(pseudo_candidates=pseudo_candidates)
        self.budget = budget

    def reset_dynamics(self, model, objective_limit):
        scip = model.as_pyscipopt()
        scip.setObjlimit(objective_limit)
        done, action_set = super().reset_dynamics(model)
        scip.setParam("limits/totalnodes", scip.getNTotalNodes() + self.budget)
        return done, action_set


class LimitedBranching(ecole.environment.Environment):
    __Dynamics__ = LimitedBranchingDynamics


class RuleDynamics(ecole.dynamics.ConfiguringDynamics):
    """The action is the place of a branching rule in a list."""

    rules = ("pscost", "vanillafullstrong")

    def set_dynamics_random_state(self, model, rng):
        model.set_param("randomization/randomseedshift", rng() % 1000)

    def reset_dynamics(self, model):
        done, _ = super().reset_dynamics(model)
        return done, self.rules

    def step_dynamics(self, model, action):
        return super().step_dynamics(model, {f"branching/{self.rules[action]}/priority": 999999})


class RuleChoice(ecole.environment.Environment):
    __Dynamics__ = RuleDynamics


for budget in 5, 10**6:
    env = LimitedBranching(scip_params=PARAMS, budget=budget)
    _, action_set, _, done, _ = env.reset("knapsack.lp", objective_limit=900)
    while not done:
        _, action_set, _, done, _ = env.step(ecole.Default if budget > 5 else action_set[0])
    print("budget", budget, env.model.is_solved, env.model.as_pyscipopt().getNTotalNodes() == budget + 1)
print("optimum", round(env.model.primal_bound))

env = RuleChoice(scip_params=PARAMS)
for action in range(2):
    observation, rules, _, done, _ = env.reset("knapsack.lp")
    print("configuring", observation, rules[action], done, env.model.stage.name, env.step(action)[:4])
    print("optimum", round(env.model.primal_bound))

env = ecole.environment.PrimalSearch(trials_per_node=2, depth_stop=1, scip_params=PARAMS)
observation, action_set, _, done, _ = env.reset("knapsack.lp")
steps = 0
while not done:
    values = observation.variable_features[action_set, observation.VariableFeatures.solution_value]
    observation, action_set, _, done, _ = env.step((action_set, np.floor(values)))
    steps += 1
print("primal search", steps >= 2, round(env.model.primal_bound))
try:
    ecole.dynamics.PrimalSearchDynamics(trials_per_node=-2)
except ValueError:
    print("trials ValueError")

dynamics, model = ecole.dynamics.BranchingDynamics(), ecole.scip.Model.from_file("knapsack.lp")
model.set_params(PARAMS)
dynamics.set_dynamics_random_state(model, ecole.RandomGenerator(1))
done, action_set = dynamics.reset_dynamics(model)
while not done:
    done, action_set = dynamics.step_dynamics(model, action_set[-1])
print("without an environment", action_set, round(model.primal_bound))

callback, model = ecole.scip.callback, ecole.scip.Model.from_file("knapsack.lp")
model.set_params(PARAMS)
scip, kinds, depths = model.as_pyscipopt(), set(), set()
call = model.solve_iter(callback.BranchruleConstructor(max_depth=2), callback.HeuristicConstructor(max_depth=1))
while call is not None:
    kinds.add(type(call).__name__)
    if isinstance(call, callback.BranchruleCall) and call.where == call.Where.LP:
        depths.add(scip.getDepth())
        scip.branchVar(scip.getLPBranchCands()[0][0])
        call = model.solve_iter_continue(callback.Result.Branched)
    else:
        call = model.solve_iter_continue(callback.Result.DidNotRun)
print("callbacks", sorted(kinds), sorted(depths), round(model.primal_bound))
