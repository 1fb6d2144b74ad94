"""Spreads the runs over processes, or over a Ray cluster."""

import collections
import itertools
import math
import os
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence

import joblib
from tqdm import tqdm

from branchwork import _seeds, _sources, cluster
from branchwork._settings import Value
from branchwork._sources import Instances
from branchwork.evaluation._players import Agent, Player, Policy, Run, Task, play
from branchwork.evaluation._results import Results
from branchwork.scip import Model


def evaluate(
    policies: Mapping[str, Policy] | Sequence[Policy],
    instances: Instances,
    *,
    count: int | None = None,
    seeds: int | Iterable[int] = 5,
    time_limit: float = math.inf,
    params: Mapping[str, Value] | None = None,
    workers: int | None = None,
    ray: bool = False,
    progress: bool = True,
) -> Results:
    """Solve every instance with every policy and seed.

    Args:
        policies: a list, or a dict by name. Each is "default", a branching or node selection rule's name, a dict of
            parameters, the path of a policy file, a function from `NodeBipartite` and the action set to a variable, or
            an `Agent`.
        instances: a family's name, a file, a folder, a model, a list of files or models, or a generator.
        count: take only the first instances. A family or a generator needs it.
        seeds: the solver's seeds, or how many from 0 on.
        time_limit: total seconds for each run, the policy's included.
        params: for all runs. A policy's own come on top.
        workers: runs at once, by default one for each core. With 1 they stay in this process.
        ray: run on the cluster that `ray.init` has joined.
        progress: show a bar.
    """
    seeds = [_seeds.checked(seed) for seed in (seeds if isinstance(seeds, Iterable) else range(seeds))]
    if not seeds or len(set(seeds)) < len(seeds):
        raise ValueError(f"there must be at least one seed, and none twice, not {seeds}")
    if not time_limit > 0:
        raise ValueError(f"time_limit must be positive, not {time_limit}")
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be at least 1, not {workers}")
    models = _pickled_models(instances, count)
    probe = pickle.loads(next(iter(models.values())))
    shared = ({"limits/time": time_limit} if time_limit < math.inf else {}) | dict(params or {})
    players = [Player.of(name, policy, shared, probe) for name, policy in _named(policies).items()]

    # Policies take turns, so that a change in the machine's speed strikes them alike.
    tasks = [
        Task(p, name, model, seed, time_limit) for name, model in models.items() for seed in seeds for p in players
    ]
    finished = _spread(tasks, workers, ray)
    runs = {run[:3]: run for run in tqdm(finished, total=len(tasks), unit="run", disable=not progress)}
    return Results([runs[task.player.name, task.instance, task.seed] for task in tasks])


def _spread(tasks: list[Task], workers: int | None, ray: bool) -> Iterable[Run]:
    """Threads would not do: Python policies would wait for each other, and be timed for it."""
    runs: Iterable[Run]
    if ray:
        runs = cluster.map(play, tasks, ordered=False, in_flight=workers)
    else:
        processes = min(workers or joblib.cpu_count(), len(tasks))
        parallel = joblib.Parallel(processes, "loky", return_as="generator_unordered", batch_size=1, max_nbytes=None)
        runs = parallel(joblib.delayed(play)(task) for task in tasks)
    return runs


def _pickled_models(instances: Instances, count: int | None) -> dict[str, bytes]:
    found = _sources.resolve(instances)
    if count is None and _sources.seedable(found):
        raise ValueError("a generator may be endless: give count, the number of instances to take")
    names, pickles = [], []
    for source in itertools.islice(found, count):
        names.append(source.name if isinstance(source, Model) else os.fspath(source))
        pickles.append(pickle.dumps(_sources.load(source).copy_orig()))
    if not pickles:
        raise ValueError("there are no instances")
    return dict(zip(_distinct(names), pickles, strict=True))


def _named(policies: Mapping[str, Policy] | Sequence[Policy]) -> dict[str, Policy]:
    if isinstance(policies, str) or not isinstance(policies, Mapping | Sequence) or not policies:
        raise TypeError(f"policies must be a list or a dict with at least one policy, not {policies!r}")
    if isinstance(policies, Mapping):
        return dict(zip(_distinct([str(name) for name in policies]), policies.values(), strict=True))
    return dict(zip(_distinct([_name(policy) for policy in policies]), policies, strict=True))


def _name(policy: Policy) -> str:
    if isinstance(policy, Mapping):
        return " ".join(f"{name}={value!s}" for name, value in policy.items()) or "default"
    if isinstance(policy, str | os.PathLike):
        return os.path.basename(policy)
    function = policy.act if isinstance(policy, Agent) else policy
    return str(getattr(function, "__name__", type(function).__name__))


def _distinct(names: list[str]) -> Iterator[str]:
    """If any name repeats, all get their place in the list."""
    repeats = max(collections.Counter(names).values()) > 1
    return (f"{name} #{k}" if repeats else name for k, name in enumerate(names))
