"""Builds the server from the Go module around this folder into the package."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildServer(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building branchwork from source needs Go on the PATH")
        root = Path(self.root)
        subprocess.run(
            ["go", "build", "-trimpath", "-o", root / "src/branchwork/_bin/branchwork", "./cmd/branchwork"],
            cwd=root.parent.parent,
            env={**os.environ, "CGO_ENABLED": "0"},
            check=True,
        )
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
