"""Turns measurements into Markdown tables.

usage: report.py RECORDS.jsonl...
"""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Record = dict[str, Any]
Runs = dict[str, dict[str, Record]]  # by side, then by file

OURS = "branchwork"
VERDICTS = ("optimal", "infeasible", "unbounded")
CAPTIONS = {
    "reset": "From a file to the first NodeBipartite. Geometric means; × is the peer's time over ours.",
    "step": "Mean of the first 100 steps with NodeBipartite. Geometric means; × is the peer's time over ours.",
    "expert": "Mean of the first 3 steps with StrongBranchingScores too. Geometric means; × as above.",
    "solve": "To proven optimality. Geometric means; ≥ marks one with runs that hit the time limit.",
    "collect": "Expert samples a core-hour, and bytes a sample; × is our advantage. ≈ marks unfinished episodes.",
    "netlib": "LPs by simplex. Geometric means; ≥ marks one with runs that hit the time limit.",
    "miplib": "Instances solved within the time limit, with default settings.",
    "memory": "The largest peak resident size of a server that plays one episode.",
    "parts": "A step without observations, and each observation, on set cover with 500 rows and with 5,000.",
    "fork": "A fork and a step of Branching. Python's step has NodeBipartite.",
    "forks": "A thousand live forks, each after a step of its own.",
    "overhead": "The same set-cover steps with NodeBipartite, in Go and from Python.",
    "pool": "The time a step of a pool of 16, resets included; × is the gain from the second core.",
    "interrupt": "From Ctrl-C until the solver has stopped.",
    "nodes": "The median node selection with OpenNodes, through a server and the Go client.",
}


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def shared_files(runs: Runs) -> list[str]:
    """The files on which every side has a value, so that means compare like with like."""
    measured = [{file for file, r in records.items() if r.get("value") is not None} for records in runs.values()]
    return sorted(set.intersection(*measured))


def time_cells(runs: Runs) -> tuple[int, dict[str, str]]:
    files = shared_files(runs)
    if not files:
        return 0, {}
    means = {side: geometric_mean([runs[side][file]["value"] for file in files]) for side in runs}
    cells = {}
    for side, mean in means.items():
        limited = any(runs[side][file].get("status", "optimal") not in VERDICTS for file in files)
        cells[side] = ("≥ " if limited else "") + duration(mean)
        if side != OURS and OURS in means:
            cells[side] += f" ({mean / means[OURS]:.2f}×)"
        elif side == "through Python":
            cells[side] += f" (+{duration(mean - means['in Go'])})"
        elif side == "two cores":
            cells[side] += f" ({means['one core'] / mean:.2f}×)"
    return len(files), cells


def count_cells(runs: Runs) -> tuple[int, dict[str, str]]:
    solved = {side: sum(r.get("status") in VERDICTS for r in records.values()) for side, records in runs.items()}
    return max(map(len, runs.values())), {side: f"{solved[side]} of {len(runs[side])}" for side in runs}


def memory_cells(runs: Runs) -> tuple[int, dict[str, str]]:
    files = shared_files(runs)
    return len(files), {side: f"{max(runs[side][f]['value'] for f in files) / 1e6:.1f} MB" for side in runs if files}


def collect_cells(runs: Runs) -> tuple[int, dict[str, str]]:
    """Files are pooled, as a collector pools them."""
    files = shared_files(runs)
    rates, sizes, cells = {}, {}, {}
    for side, records in runs.items():
        if samples := sum(records[file]["samples"] for file in files):
            rates[side] = 3600 * samples / sum(records[file]["value"] for file in files)
            sizes[side] = sum(records[file]["bytes"] for file in files) / samples
    for side in rates:
        rate, size = f"{rates[side]:,.0f}", f"{sizes[side] / 1000:.1f} kB"
        if side != OURS and OURS in rates:
            rate += f" ({rates[OURS] / rates[side]:.1f}×)"
            size += f" ({sizes[side] / sizes[OURS]:.1f}×)"
        cells[side] = ("≈ " if any(runs[side][file].get("partial") for file in files) else "") + f"{rate}, {size}"
    return len(files), cells


def table(workload: str, groups: dict[str, Runs]) -> Iterator[str]:
    sides = sorted({side for runs in groups.values() for side in runs}, key=lambda s: (s != OURS, "lean" in s, s))
    special = {"miplib": count_cells, "memory": memory_cells, "forks": memory_cells, "collect": collect_cells}
    rows = [["", "files", *sides]]
    for group, runs in groups.items():
        count, cells = special.get(workload, time_cells)(runs)
        rows.append([group, str(count), *(cells.get(side, "") for side in sides)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    yield from (f"## {workload}", "", CAPTIONS[workload], "")
    for row in rows:
        yield "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
    yield ""


def faults(records: Iterable[Record]) -> Iterator[str]:
    """Runs that crashed, and verdicts that contradict the reference or another side."""
    first: dict[str, Record] = {}
    for record in records:
        where = f"{record['workload']}, {record['side']}, {record['file']}"
        if "error" in record:
            yield f"{where}: {record['error']}"
        elif record["workload"] != "memory" and record.get("status") in VERDICTS:
            other = record.get("reference") or first.setdefault(record["file"], record)
            found, expected = (r["objective" if r["status"] == "optimal" else "status"] for r in (record, other))
            numbers = record["status"] == other["status"] == "optimal"
            if not (math.isclose(found, expected, rel_tol=1e-6, abs_tol=1e-6) if numbers else found == expected):
                yield f"{where}: {found}, but {other.get('side', 'the reference')} has {expected}"


def report(records: list[Record]) -> str:
    """Of repeated measurements, the last counts."""
    by_workload: dict[str, dict[str, Runs]] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for record in records:
        by_workload[record["workload"]][record["group"]][record["side"]][record["file"]] = record
    lines = [line for workload, groups in by_workload.items() for line in table(workload, groups)]
    if found := list(faults(records)):
        lines += ["## Faults", "", *(f"- {fault}" for fault in found), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(report([json.loads(line) for path in sys.argv[1:] for line in Path(path).read_text().splitlines()]))
