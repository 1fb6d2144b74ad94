"""Takes one measurement, in a process of its own, and prints it as JSON.

usage: measure.py WORKLOAD SIDE FILE TIME_LIMIT

The peers' interpreter runs this file too, so each side imports its library only when it is asked for.
"""

import gzip
import json
import pickle
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

Result = dict[str, Any]

# Gasse et al.'s protocol, for the four families. MIPLIB and Netlib run with default settings.
PROTOCOL: dict[str, Any] = {"separating/maxrounds": 0, "presolving/maxrestarts": 0}
LEAN_SOLVE = {"branching/relpscost/maxreliable": 1, "branching/relpscost/inititer": 25}
STEPS = {"reset": 0, "step": 100, "expert": 3}
FRACTION = 9  # NodeBipartite's solution_frac
EXPERT_RATE = 0.05


def lean_scip() -> dict[str, Any]:
    """The parameters that turn separation and conflict analysis off, and make heuristics and presolve fast."""
    import pyscipopt

    model = pyscipopt.Model()
    defaults = model.getParams()
    model.setSeparating(pyscipopt.SCIP_PARAMSETTING.OFF)
    model.setHeuristics(pyscipopt.SCIP_PARAMSETTING.FAST)
    model.setPresolve(pyscipopt.SCIP_PARAMSETTING.FAST)
    model.setParam("conflict/enable", False)
    return {name: value for name, value in model.getParams().items() if value != defaults[name]}


def library(side: str) -> Any:
    """Ecole or Branchwork, imported and with its server started."""
    if side == "branchwork":
        import branchwork as module
    else:
        import ecole as module  # type: ignore[no-redef]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tiny.lp")
        path.write_text("Minimize\n obj: x\nSubject To\n c: x >= 1\nEnd\n")
        module.scip.Model.from_file(str(path))
    return module


def episode(workload: str, side: str, file: str, params: dict[str, Any]) -> Result:
    """Times the reset, then steps that branch on the most fractional candidate."""
    module = library(side)
    functions = [module.observation.NodeBipartite()]
    if workload == "expert":
        functions.append(module.observation.StrongBranchingScores())
    env = module.environment.Branching(observation_function=tuple(functions), scip_params=params)
    env.seed(0)

    began = perf_counter()
    observations, action_set, _, done, _ = env.reset(file)
    reset = perf_counter() - began
    steps: list[float] = []
    while not done and len(steps) < STEPS[workload]:
        fraction = observations[0].variable_features[action_set, FRACTION]
        action = int(action_set[np.abs(fraction - 0.5).argmin()])
        began = perf_counter()
        observations, action_set, _, done, _ = env.step(action)
        steps.append(perf_counter() - began)
    if workload == "reset":
        return {"value": reset, "done": done}
    return {"value": statistics.fmean(steps) if steps else None, "steps": len(steps), "reset": reset}


def memory(file: str, params: dict[str, Any]) -> Result:
    """The peak resident size of a fresh server that plays a whole episode with NodeBipartite, in bytes."""
    bw = library("branchwork")
    env = bw.environment.Branching(params=params)
    env.seed(0)
    done = env.reset(file)[3]
    while not done:
        done = env.step(bw.Default)[3]
    return {"value": server_peak(), "status": env.model.status, "nodes": env.model.statistics.nodes}


def server_peak() -> int:
    """The embedded server's peak resident size so far, in bytes."""
    status = Path(f"/proc/{library('branchwork')._session.connect().server.process.pid}/status").read_text()
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", status)
    return int(kibibytes) * 1024


def collect_branchwork(file: str, params: dict[str, Any], budget: float) -> Result:
    """Runs `collect` with ever more samples, until one run takes a good part of the budget."""
    from branchwork._embedded import BINARY

    settings = [f"--set={name}={value}" for name, value in params.items()]
    samples = 8
    while True:
        with tempfile.TemporaryDirectory() as out:
            options = [f"--instances={file}", f"--samples={samples}", "--workers=1", f"--out={out}", *settings]
            began = perf_counter()
            run = subprocess.run([BINARY, "collect", *options], capture_output=True, text=True)
            seconds = perf_counter() - began
            if "offer no decisions" in run.stderr:
                return {"value": None}
            if run.returncode != 0:
                raise SystemExit(run.stderr)
            size = sum(path.stat().st_size for path in Path(out).glob("*.arrow"))
        if seconds >= budget / 2:
            return {"value": seconds, "samples": samples, "bytes": size}
        samples = int(samples * min(0.8 * budget / seconds, 10)) + 1


def collect_ecole(file: str, params: dict[str, Any], budget: float) -> Result:
    """Plays whole episodes of Gasse et al.'s scheme until the budget is spent, and leaves one only at thrice that."""
    ecole, random = library("ecole"), np.random.default_rng(0)
    graph, strong = ecole.observation.NodeBipartite(), ecole.observation.StrongBranchingScores()
    env = ecole.environment.Branching(observation_function=ecole.observation.Pseudocosts(), scip_params=params)
    env.seed(0)
    samples, size, done, began = 0, 0, True, perf_counter()
    while (seconds := perf_counter() - began) < budget * (1 if done and samples else 3):
        if done:
            scores, action_set, _, done, _ = env.reset(file)
            continue
        if random.random() < EXPERT_RATE:
            seen, scores = graph.extract(env.model, done), strong.extract(env.model, done)
            samples, size = samples + 1, size + len(gzip.compress(pickle.dumps(seen), compresslevel=6))
        scores, action_set, _, done, _ = env.step(int(action_set[scores[action_set].argmax()]))
    return {"value": seconds, "samples": samples, "bytes": size, "partial": not done}


def solve_branchwork(file: str, params: dict[str, Any]) -> Result:
    model = library("branchwork").Model.from_file(file)
    model.set_params(params)
    seconds = timed(model.solve)
    s = model.statistics
    return {"value": seconds, "status": s.status, "objective": s.primal_bound, "nodes": s.nodes}


def solve_scip(file: str, params: dict[str, Any]) -> Result:
    import pyscipopt

    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(file)
    model.setParams(params)
    seconds = timed(model.optimize)
    objective, nodes = model.getPrimalbound(), model.getNTotalNodes()
    return {"value": seconds, "status": model.getStatus(), "objective": objective, "nodes": nodes}


def solve_highs(file: str, time_limit: float) -> Result:
    import highspy

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    with tempfile.TemporaryDirectory() as folder:  # conda-forge's HiGHS cannot unpack gzip
        plain, content = Path(folder, Path(file).name.removesuffix(".gz")), Path(file).read_bytes()
        plain.write_bytes(gzip.decompress(content) if file.endswith(".gz") else content)
        if highs.readModel(str(plain)) == highspy.HighsStatus.kError:
            raise ValueError(f"HiGHS cannot read {file}")
    options = {"threads": 1, "mip_rel_gap": 0.0, "time_limit": time_limit}
    if not highs.getLp().integrality_:
        highs.setOptionValue("solver", "simplex")
    for name, value in options.items():
        highs.setOptionValue(name, value)
    seconds = timed(highs.run)
    info, status = highs.getInfo(), highs.modelStatusToString(highs.getModelStatus()).lower()
    return {
        "value": seconds,
        "status": status,
        "objective": info.objective_function_value,
        "nodes": info.mip_node_count,
    }


def timed(action: Any) -> float:
    began = perf_counter()
    action()
    return perf_counter() - began


def measure(workload: str, side: str, file: str, time_limit: float) -> Result:
    params: dict[str, Any] = lean_scip() if side.startswith("lean-") else {}
    if workload == "collect":
        return (collect_branchwork if side == "branchwork" else collect_ecole)(file, params | PROTOCOL, time_limit)
    params["limits/time"] = time_limit
    if workload not in ("miplib", "netlib"):
        params |= PROTOCOL
    if workload in STEPS:
        return episode(workload, side, file, params)
    if workload == "memory":
        return memory(file, params)
    if side == "highs":
        result = solve_highs(file, time_limit)
    elif side == "branchwork":
        result = solve_branchwork(file, params)
    else:
        result = solve_scip(file, params | LEAN_SOLVE if side == "lean-scip" else params)
    if result["status"] != "optimal":
        del result["objective"]  # it may be infinite, which JSON lacks
    return result


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], sys.argv[2], sys.argv[3], float(sys.argv[4]))))
