"""Each script in ecole_scripts/ prints what its .txt file holds, which is what Ecole 0.8.2 printed for it.

With BRANCHWORK_PEERS naming an environment that has Ecole, they run there too, with only the import changed.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "ecole_scripts"


@pytest.mark.parametrize("library", ["branchwork", "ecole"])
@pytest.mark.parametrize("script", sorted(FOLDER.glob("*.py")), ids=lambda path: path.stem)
def test_a_script_prints_what_ecole_prints(script, library, tmp_path):
    python, source = sys.executable, script.read_text()
    if library == "ecole":
        if not os.environ.get("BRANCHWORK_PEERS"):
            pytest.skip("BRANCHWORK_PEERS does not name an environment with Ecole")
        python = Path(os.environ["BRANCHWORK_PEERS"], "bin/python").absolute()
        source = source.replace("import branchwork as ecole\n", "import ecole\n")
    shutil.copy(FOLDER / "knapsack.lp", tmp_path)
    run = subprocess.run([python, "-c", source], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    assert run.stdout == script.with_suffix(".txt").read_text()
