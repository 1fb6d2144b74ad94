"""Any observation as the named arrays and strips of a dump."""

import dataclasses
import numbers
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from branchwork._arrays import coo_matrix


class Leaf(NamedTuple):
    """An array's entry in the manifest, and the bytes of each column of each of its strips."""

    description: dict[str, Any]
    strips: list[list[bytes]]


def flatten(value: Any, path: tuple[str, ...] = (), features: Any = None) -> Iterator[tuple[str, Leaf | None]]:
    """Copy the arrays in any nesting of dataclasses, dicts and lists. A name is the path to its array."""
    name = "/".join(path)
    if value is None:
        yield name, None
    elif isinstance(value, coo_matrix | np.ndarray | np.generic | numbers.Real):
        name = name or "values"
        kind, element, strips = _sparse(value) if isinstance(value, coo_matrix) else _dense(name, np.asarray(value))
        names = {"features": [feature.name for feature in features]} if features else {}
        yield name, Leaf({"name": name, "kind": kind, "type": element, **names}, strips)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            # As in Ecole, the enum `RowFeatures` names the columns of `row_features`.
            enum = getattr(type(value), field.name.title().replace("_", ""), None)
            yield from flatten(getattr(value, field.name), (*path, field.name), enum)
    elif isinstance(value, Mapping | list | tuple):
        for key, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from flatten(part, (*path, str(key)))
    else:
        raise TypeError(f"cannot record the {type(value).__name__} in the observation {name}: convert it to an array")


def _dense(name: str, array: NDArray[Any]) -> tuple[str, str, list[list[bytes]]]:
    if array.ndim > 2 or array.dtype.kind not in "biuf":
        raise TypeError(f"cannot record {name}: arrays must hold real numbers in at most two dimensions")
    element = "int64" if array.dtype.kind != "f" else "float32" if array.itemsize <= 4 else "float64"
    columns = np.atleast_2d(array.T).astype(element, order="C")
    return "table" if array.ndim == 2 else "vector", element, [[column.tobytes() for column in columns]]


def _sparse(matrix: coo_matrix) -> tuple[str, str, list[list[bytes]]]:
    order = matrix.indices[0].argsort(kind="stable")
    rows, columns = matrix.indices[:, order]
    shape = np.r_[matrix.shape[1], np.bincount(rows, minlength=matrix.shape[0])]
    _, element, values = _dense("a sparse matrix", matrix.values[order])
    return "sparse", element, [[part.astype("<i4").tobytes()] for part in (shape, np.diff(columns, prepend=0))] + values


def absent(description: dict[str, Any]) -> list[list[bytes]]:
    """The strips of an array that a sample lacks."""
    return [[]] * (3 if description["kind"] == "sparse" else 1)
