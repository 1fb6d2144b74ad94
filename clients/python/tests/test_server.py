"""The life of the server, seen from Python processes of the tests' own."""

import json
import os
import re
import signal
import stat
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import branchwork as bw
from branchwork._embedded import BINARY
from branchwork._session import connect

ROOT = Path(__file__).parents[3]
PATIENCE = 60  # seconds after which a process counts as hung

ENDLESS_SOLVE = """
import branchwork as bw
from branchwork._session import connect

model = next(bw.instance.IndependentSetGenerator(n_nodes=3000, affinity=8))
"""


def python(*parts):
    """The server inherits standard error, so `communicate` returns only when it has exited too."""
    command = [sys.executable, "-u", "-c", "".join(map(textwrap.dedent, parts))]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


@pytest.mark.parametrize("work", ["model.solve()", "next(bw.instance.CombinatorialAuctionGenerator(4000, 100_000))"])
def test_the_server_is_private_and_dies_with_a_killed_parent(work):
    announce = "import threading; threading.Timer(0.2, print, [connect().server.address]).start(); "
    with python(ENDLESS_SOLVE, announce, work) as parent:
        folder = Path(parent.stdout.readline().strip().removeprefix("unix:")).parent
        mode = stat.S_IMODE(folder.stat().st_mode)
        parent.kill()
        parent.communicate(timeout=2)
    assert mode == 0o700
    assert not folder.exists()


def test_a_forked_child_does_not_keep_the_server_alive():
    script = """
    import os, signal
    if os.fork() == 0:
        os.close(1), os.close(2)
        signal.alarm(120)
        signal.pause()
    print("forked")
    signal.pause()
    """
    with python(ENDLESS_SOLVE, script) as parent:
        try:
            assert parent.stdout.readline() == "forked\n"
            parent.kill()
            parent.communicate(timeout=PATIENCE)
        finally:
            os.killpg(parent.pid, signal.SIGKILL)


def test_ctrl_c_interrupts_the_solve_and_spares_the_server():
    script = """
    import os, signal, threading
    server = connect().server.process
    threading.Timer(0.3, os.killpg, (0, signal.SIGINT)).start()
    try:
        model.solve()
    except KeyboardInterrupt:
        print(model.status)
    small = next(bw.instance.SetCoverGenerator(20, 30, 0.2))
    small.solve()
    print(small.status, connect().server.process is server)
    """
    with python(ENDLESS_SOLVE, script) as process:
        assert process.communicate(timeout=PATIENCE) == ("interrupted\noptimal True\n", "")
    assert process.returncode == 0


def test_a_dead_server_is_reported_and_replaced(auction):
    env = bw.environment.Branching()
    env.reset(auction)
    server = connect().server.process
    server.terminate()
    server.wait()
    with pytest.raises(bw.ServerError, match="embedded server has died"):
        env.step(bw.Default)
    assert not env.reset(auction)[3]


def test_a_server_of_its_own(auction, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    command = [BINARY, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert bw.environment.Branching(server=address, params={"limits/work": 1}).reset(auction)[3]
            monkeypatch.setenv("BRANCHWORK_SERVER", address)
            next(bw.instance.SetCoverGenerator(20, 30, 0.2)).solve()
        finally:
            server.terminate()
        log = [json.loads(line) for line in server.communicate(timeout=PATIENCE)[1].splitlines()]
    assert server.returncode == 0
    assert [entry["status"] for entry in log if entry["message"] == "episode ended"] == ["work_limit", "optimal"]


def test_an_unreachable_server_is_named(auction, tmp_path):
    with pytest.raises(bw.ServerError, match="absent"):
        bw.environment.Branching(server=f"unix:{tmp_path}/absent").reset(auction)


@pytest.mark.parametrize("rule", ["strong", "pseudocost", "fractional"])
def test_the_example_solves_a_file(auction, tmp_path, rule):
    auction.write_problem(tmp_path / "auction.lp")
    auction.solve()
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples/branching.py", tmp_path / "auction.lp", "--rule", rule], text=True
    )
    assert float(re.search(r"optimal: objective (\S+)", output)[1]) == pytest.approx(auction.primal_bound)
