"""What research code asks of `as_pyscipopt()`, during a depth-first search and after it."""

import branchwork as ecole

OFF, FAST, DEFAULT = 3, 2, 0  # pyscipopt.SCIP_PARAMSETTING


class TreeRecorder:
    """Checks that the nodes that the search reports form one tree."""

    def before_reset(self, model):
        scip = model.as_pyscipopt()
        scip.setHeuristics(FAST)
        scip.setPresolve(OFF)
        scip.setSeparating(OFF)
        self.depths, self.facts = {}, set()

    def extract(self, model, done):
        if done:
            return sorted(self.facts)
        scip = model.as_pyscipopt()
        node = scip.getCurrentNode()
        parent = node.getParent()
        self.depths[node.getNumber()] = node.getDepth()
        leaves, children, siblings = scip.getOpenNodes()
        self.facts |= {
            ("depth", scip.getDepth() == (0 if parent is None else self.depths[parent.getNumber()] + 1)),
            ("bounds", parent is None or parent.getLowerbound() <= node.getLowerbound() + 1e-6),
            ("dual bound", -node.getLowerbound() <= scip.getDualbound() + 1),
            ("estimates", all(other.getEstimate() >= other.getLowerbound() - 1e-6 for other in leaves + siblings)),
            ("depth first", all(other.getDepth() < node.getDepth() for other in leaves)),
            ("siblings", all(other.getParent().getNumber() == parent.getNumber() for other in siblings)),
            ("leaves", scip.getNLeaves() == len(leaves) and not children),
            ("running", (scip.getStage(), scip.getStatus()) == (9, "unknown") and scip.getGap() > 0),
        }
        return None


params = {
    "nodeselection/dfs/stdpriority": 666666,
    "nodeselection/dfs/memsavepriority": 666666,
    "presolving/maxrestarts": 0,
    "estimation/restarts/restartpolicy": "n",
    "conflict/enable": False,
    "display/verblevel": 0,
    "heuristics/alns/freq": -1,
    "separating/mcf/freq": -1,
    "randomization/permutevars": True,
}
env = ecole.environment.Branching(information_function=TreeRecorder(), scip_params=params)
graph, action_set, _, done, facts = env.reset("knapsack.lp")
scip = env.model.as_pyscipopt()
column = scip.getVars(transformed=True)[action_set[0]]
value = graph.variable_features[action_set[0], graph.VariableFeatures.solution_value]
print("transformed", column.name[:3], column.vtype(), abs(column.getLPSol() - value) < 1e-6)
while not done:
    _, action_set, _, done, facts = env.step(action_set[0])
print(facts)

best = scip.getBestSol()
print(scip.getStatus(), scip.getStage(), scip.getObjectiveSense(), scip.getGap())
print(round(scip.getObjVal()), round(scip.getPrimalbound()), round(scip.getDualbound()))
print(scip.getNNodes() == scip.getNTotalNodes() > 1, scip.getNLPIterations() > 0, scip.getNLPs() > 0)
print(0 <= scip.getPrimalDualIntegral() <= 101 * scip.getSolvingTime())
print([variable.name for variable in scip.getVars()][:3], {round(best[variable]) for variable in scip.getVars()})
print(round(sum(variable.getObj() * scip.getSolVal(best, variable) for variable in scip.getVars())))

for name, value in ("limits/nodes", 2), ("limits/time", 0.0), ("limits/gap", 0.5):
    model = ecole.scip.Model.from_file("knapsack.lp")
    model.as_pyscipopt().setParam(name, value)
    model.as_pyscipopt().setHeuristics(DEFAULT)
    model.solve()
    print(name, model.as_pyscipopt().getStatus())
model = ecole.scip.Model.from_file("knapsack.lp")
model.as_pyscipopt().setObjlimit(5000)
model.solve()
print("objective limit", model.as_pyscipopt().getStatus(), model.as_pyscipopt().getPrimalbound(), model.stage.name)
