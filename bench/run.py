"""Measures Branchwork beside Ecole, SCIP and HiGHS: the same files, in one run, on one core.

docs/benchmarks.md describes the method.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from branchwork._embedded import BINARY
from report import OURS, Record, report

FAMILIES = ["setcover", "cauctions", "indset", "facilities"]
ENVIRONMENTS = [OURS, "ecole", "lean-ecole"]
SIDES = {
    "reset": ENVIRONMENTS,
    "step": ENVIRONMENTS,
    "expert": ENVIRONMENTS,
    "solve": [OURS, "scip", "lean-scip", "highs"],
    "collect": ENVIRONMENTS,
    "memory": [OURS],
    "miplib": [OURS, "scip", "highs"],
    "netlib": [OURS, "highs"],
}
# Workloads without peers, and the programs that measure them.
PARTS = {
    "parts": ["goparts", "parts.py"],
    "fork": ["goparts", "parts.py"],
    "nodes": ["goparts"],
    "overhead": ["goparts", "client.py"],
    "pool": ["client.py"],
    "interrupt": ["client.py"],
}
COLLECTIONS = ("miplib", "netlib")  # workloads that are a folder of the corpus
PEER_PACKAGES = ["python=3.11", "ecole", "pyscipopt", "highspy"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    sides = sorted({side for names in SIDES.values() for side in names})
    add = parser.add_argument
    add("--workload", nargs="+", choices=[*SIDES, *PARTS], default=[*SIDES, *PARTS])
    add("--family", nargs="+", choices=FAMILIES, default=FAMILIES)
    add("--side", nargs="+", choices=sides, default=sides)
    add("--count", type=int, help="instances of each family or collection (default: all, or 4 generated ones)")
    add("--skip", type=int, default=0, help="leave out this many instances first")
    add("--corpus", type=Path, default=os.environ.get("BRANCHWORK_CORPUS") or None, help="default: $BRANCHWORK_CORPUS")
    add("--generate", type=int, metavar="SEED", help="generate the families' instances (the default without a corpus)")
    add("--time-limit", type=float, metavar="SECONDS", help="for each run (default: miplib 10, collect 20, others 120)")
    add("--peers", type=Path, default=Path(".peers"), help="the peers' conda prefix, created if missing")
    add("--core", type=int, default=max(os.sched_getaffinity(0)))
    add("--json", type=Path, metavar="FILE", help="append each measurement as a line; report.py reads such files")
    return parser.parse_args()


def peer_python(prefix: Path) -> Path:
    python = prefix / "bin" / "python"
    if not python.exists():
        if shutil.which("micromamba") is None:
            raise SystemExit(f"{prefix} has no peers, and installing them needs micromamba on the PATH")
        command = ["micromamba", "create", "-y", "-p", str(prefix.resolve()), "-c", "conda-forge", *PEER_PACKAGES]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return python


def instances(args: argparse.Namespace, group: str, scratch: Path) -> dict[str, Path]:
    """A family's or a collection's files, under the names that the records give them."""
    if group in FAMILIES and (args.generate is not None or args.corpus is None):
        seed, root = args.generate or 0, scratch
        folder = scratch / f"seed-{seed}" / group
        options = ["--count", str(args.skip + (args.count or 4)), "--seed", str(seed), "--out", str(folder)]
        subprocess.run([str(BINARY), "generate", group, *options], check=True, capture_output=True)
        files = folder.iterdir()
    else:
        root = args.corpus
        files = root.glob(f"families/{group}-*" if group in FAMILIES else f"{group}/*")
    return {str(file.relative_to(root)): file for file in sorted(files)[args.skip :][: args.count]}


def references(corpus: Path | None) -> dict[str, Record]:
    if corpus is None:
        return {}
    with (corpus / "answers.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["objective"]]
    return {row["file"]: {"status": "optimal", "objective": float(row["objective"])} for row in rows}


def measure(args: argparse.Namespace, workload: str, side: str, file: Path) -> Record:
    python = sys.executable if side == OURS else peer_python(args.peers)
    limit = args.time_limit or {"miplib": 10, "collect": 20}.get(workload, 120)
    command: list[Any] = [python, Path(__file__).with_name("measure.py"), workload, side, file, str(limit)]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0:
        return {"error": (process.stderr.strip().splitlines() or [f"exit status {process.returncode}"])[-1]}
    result: Record = json.loads(process.stdout.splitlines()[-1])
    return result


def measure_parts(workload: str) -> Iterator[Record]:
    for program in PARTS[workload]:
        print(workload, program, file=sys.stderr)
        command = [sys.executable, program] if program.endswith(".py") else ["go", "run", f"./{program}"]
        output = subprocess.check_output([*command, workload], cwd=Path(__file__).parent, text=True)
        yield from map(json.loads, output.splitlines())


def measurements(args: argparse.Namespace, scratch: Path) -> Iterator[Record]:
    """The sides take turns on each file, so that a change in the machine's speed strikes them alike."""
    answers = references(args.corpus)
    for workload in args.workload:
        if workload in PARTS:
            yield from measure_parts(workload)
            continue
        if workload in COLLECTIONS and args.corpus is None:
            print(f"skipping {workload}: it needs --corpus or $BRANCHWORK_CORPUS", file=sys.stderr)
            continue
        for group in [workload] if workload in COLLECTIONS else args.family:
            for name, file in instances(args, group, scratch).items():
                for side in (side for side in SIDES[workload] if side in args.side):
                    result = measure(args, workload, side, file)
                    print(workload, name, side, json.dumps(result), file=sys.stderr)
                    labels = {"workload": workload, "group": group, "file": name, "side": side}
                    yield labels | result | {"reference": answers.get(name)}


def main() -> None:
    args = arguments()
    os.sched_setaffinity(0, {args.core})  # every child inherits it, our server too
    os.environ.pop("BRANCHWORK_SERVER", None)
    records = []
    with tempfile.TemporaryDirectory() as scratch, open(args.json or os.devnull, "a") as log:
        for record in measurements(args, Path(scratch)):
            records.append(record)
            print(json.dumps(record), file=log, flush=True)
    print(report(records))


if __name__ == "__main__":
    main()
