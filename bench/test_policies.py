import re
import subprocess
from pathlib import Path

import pytest

import policies
from branchwork._embedded import BINARY

SHIPPED = Path(__file__).parents[1] / "policies"


@pytest.mark.parametrize("family", ["cauctions", "setcover"])
def test_a_shipped_policy_needs_fewer_nodes_than_pseudocosts_and_agrees_with_torch(family, tmp_path, capsys):
    subprocess.run([BINARY, "generate", family, "--count", "2", "--seed", "1001", "--out", tmp_path], check=True)
    policy, files = SHIPPED / f"{family}.safetensors", sorted(tmp_path.iterdir())
    policies.compare_solves(policy, files)
    nodes = dict(re.findall(r"^\| (\w+) \| (\d+) ", capsys.readouterr().out, re.MULTILINE))
    assert int(nodes["policy"]) < int(nodes["pscost"])

    pytest.importorskip("torch", reason="the extra `learning` is not installed")
    policies.compare_inference(policy, files[:1])
    assert float(re.search(r"at most (\S+)\.", capsys.readouterr().out)[1]) < 1e-4
