"""Registers the Gymnasium ids without importing Gymnasium, which has no entry points for that and is slow to load."""

import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_GYMNASIUM = "gymnasium"


def register() -> None:
    """Register now if Gymnasium is loaded, and otherwise as soon as it is."""
    if sys.modules.get(_GYMNASIUM) is not None:
        _register(sys.modules[_GYMNASIUM])
    else:
        sys.meta_path.insert(0, _Finder())


def _register(gymnasium: ModuleType) -> None:
    for name in ("Branching", "NodeSelection", "CutSelection"):
        if (env_id := f"branchwork/{name}-v0") not in gymnasium.registry:
            gymnasium.register(env_id, f"branchwork.gym:{name}", vector_entry_point=f"branchwork.gym:_{name}Pool")


class _Finder:
    """Lets the other finders find Gymnasium, and wraps its loader. Finding is not loading, so it stays installed."""

    def __init__(self) -> None:
        self._asking = False  # the import system holds its lock around find_spec

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != _GYMNASIUM or self._asking or name in sys.modules:
            return None
        self._asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._asking = False
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)
