"""The base of the built-in observation functions."""

from typing import Any, ClassVar, Generic, TypeVar

from branchwork._settings import Function, Value
from branchwork.scip import Model

_T = TypeVar("_T")


class _Observation(Generic[_T]):
    """An observation that the server knows by name."""

    _name: ClassVar[str]
    _options: ClassVar[tuple[str, ...]] = ()  # attributes that the server needs

    def before_reset(self, model: Model) -> None:
        pass

    def extract(self, model: Model, done: bool = False) -> _T | None:
        """The observation, or None where it has no meaning."""
        arrays = model._episode.observe(self._function())
        return None if arrays is None else self._assemble(arrays)

    def _function(self) -> Function:
        options: list[tuple[str, Value]] = [(option, getattr(self, option)) for option in self._options]
        return Function(self._name, tuple(options))

    def _assemble(self, arrays: dict[str, Any]) -> _T:
        raise NotImplementedError
