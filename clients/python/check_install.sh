#!/usr/bin/env bash
# Installs the package as users do, into fresh virtual environments outside the checkout, and plays an episode in each:
# from the wheel for this machine in the given folder, with no Go on the PATH, and from the git URL of the last commit.
set -euo pipefail
wheels=$(cd "$1" && pwd)
repository=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$repository/examples/branching.py" "$scratch"
cd "$scratch"
unset PYTHONPATH BRANCHWORK_SERVER
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

"${PYTHON:-python3}" -m venv wheel
wheel/bin/pip download --no-index --no-deps --find-links "$wheels" --dest chosen branchwork
PATH="$scratch/wheel/bin" wheel/bin/pip install chosen/*.whl
PATH="$scratch/wheel/bin" wheel/bin/python branching.py | tail -n 1
test -f wheel/lib/python*/site-packages/branchwork/py.typed

"${PYTHON:-python3}" -m venv git
git/bin/pip install "git+file://$repository#subdirectory=clients/python"
git/bin/python branching.py | tail -n 1
