import json
import subprocess
import sys
from pathlib import Path

import pytest

from report import report


def record(workload, file, side, **result):
    return {"workload": workload, "group": "setcover", "file": file, "side": side, **result}


def test_ratios_are_of_geometric_means_over_shared_files():
    text = report(
        [
            record("step", "a", "branchwork", value=0.001),
            record("step", "b", "branchwork", value=0.004),
            record("step", "c", "branchwork", value=None),
            record("step", "a", "ecole", value=0.01),
            record("step", "b", "ecole", value=0.09),
            record("step", "c", "ecole", value=50),
        ]
    )
    assert "| setcover | 2     | 2 ms       | 30 ms (15.00×) |" in text


def test_collecting_pools_the_files():
    text = report(
        [
            record("collect", "a", "branchwork", value=10, samples=900, bytes=900_000),
            record("collect", "b", "branchwork", value=10, samples=100, bytes=1_100_000),
            record("collect", "a", "ecole", value=30, samples=100, bytes=2_000_000),
            record("collect", "b", "ecole", value=30, samples=0, bytes=0, partial=True),
        ]
    )
    assert "| 180,000, 2.0 kB | ≈ 6,000 (30.0×), 20.0 kB (10.0×) |" in text


def test_limits_crashes_and_wrong_answers_show():
    reference = {"status": "optimal", "objective": 5.0}
    text = report(
        [
            record("solve", "a", "branchwork", value=1, status="optimal", objective=7.0),
            record("solve", "a", "scip", value=120, status="timelimit"),
            record("solve", "a", "highs", value=2, status="infeasible"),
            record("miplib", "b", "branchwork", value=1, status="optimal", objective=6.0, reference=reference),
            record("miplib", "b", "scip", error="out of memory"),
        ]
    )
    for expected in (
        "≥ 120 s",
        "| 1 of 1     | 0 of 1 |",
        "solve, highs, a: infeasible, but branchwork has 7.0",
        "miplib, branchwork, b: 6.0, but the reference has 5.0",
        "miplib, scip, b: out of memory",
    ):
        assert expected in text


def test_the_clients_overhead_and_a_pools_gain_are_worked_out():
    sides = [("overhead", "in Go", 4e-4), ("overhead", "through Python", 6.5e-4)]
    sides += [("pool", "one core", 9e-4), ("pool", "two cores", 5e-4)]
    text = report([record(workload, "a", side, value=value) for workload, side, value in sides])
    assert "0.65 ms (+0.25 ms)" in text and "0.5 ms (1.80×)" in text


@pytest.mark.skipif(sys.platform != "linux", reason="pinning to a core needs Linux")
def test_our_side_runs_on_generated_instances(tmp_path):
    workloads = ["reset", "step", "expert", "solve", "collect", "memory"]
    options = ["--family", "cauctions", "--side", "branchwork", "--count", "1", "--generate", "1", "--workload"]
    command = [sys.executable, Path(__file__).with_name("run.py"), "--json", tmp_path / "out", *options, *workloads]
    assert "Faults" not in subprocess.check_output([*command, "--time-limit", "2"], text=True)
    records = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    assert [r["workload"] for r in records if r["value"] > 0] == workloads
