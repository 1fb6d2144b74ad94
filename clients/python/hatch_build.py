"""Builds the server from the Go module around this folder into the package. GOOS and GOARCH choose the platform."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BINARY = "branchwork/_bin/branchwork"
# The binary is static, so one serves every C library. The macOS version is the oldest that Go supports.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
}


class BuildServer(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building branchwork from source needs Go on the PATH")
        target = "/".join(self._go("env", "GOOS", "GOARCH").split())
        if target not in PLATFORMS:
            raise RuntimeError(f"branchwork runs on {', '.join(PLATFORMS)}, not on {target}")
        self._scratch = tempfile.TemporaryDirectory()
        binary = Path(self.root) / "src" / BINARY
        if version != "editable":  # a wheel for another platform must not replace the checkout's own binary
            binary = Path(self._scratch.name) / "branchwork"
            build_data["force_include"][str(binary)] = BINARY
        self._go("build", "-trimpath", "-ldflags=-s -w", "-o", str(binary), "./cmd/branchwork")
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + PLATFORMS[target]

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _go(self, *arguments: str) -> str:
        module, environment = Path(self.root).parent.parent, {**os.environ, "CGO_ENABLED": "0"}
        return subprocess.check_output(["go", *arguments], cwd=module, env=environment, text=True)
