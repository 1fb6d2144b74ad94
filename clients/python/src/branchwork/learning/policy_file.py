"""The network's weights as a safetensors file, which the solver runs in its own process."""

import os
from collections.abc import Mapping
from pathlib import Path

import safetensors
import safetensors.torch
import torch

from branchwork.learning.network import GraphNetwork

_FORMAT, _VERSION = "branchwork-policy", "1"


def save_policy(network: GraphNetwork, path: str | os.PathLike[str], notes: Mapping[str, str] | None = None) -> None:
    """Writes a policy file, whole or not at all. The notes join its metadata."""
    tensors = {name: tensor.to("cpu", torch.float32).contiguous() for name, tensor in network.state_dict().items()}
    _require_finite(tensors, path)
    metadata = {**(notes or {}), "format": _FORMAT, "version": _VERSION}
    replace_file(Path(path), safetensors.torch.save(tensors, metadata))


def load_policy(path: str | os.PathLike[str]) -> GraphNetwork:
    """Reads a policy file. Raises ValueError for any other file."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        if metadata.get("format") != _FORMAT:
            raise ValueError(f"{path}: invalid policy file: its metadata does not give the format {_FORMAT!r}")
        if (version := metadata.get("version")) != _VERSION:
            raise ValueError(f"{path} has format version {version!r}, and this Branchwork reads version {_VERSION}")
        network = GraphNetwork()
        network.load_state_dict(safetensors.torch.load_file(path))
    except (safetensors.SafetensorError, RuntimeError) as error:
        raise ValueError(f"{path}: invalid policy file: {' '.join(str(error).split())}") from None
    _require_finite(network.state_dict(), path)
    return network


def replace_file(path: Path, content: bytes) -> None:
    """After a kill or a full disk, the file has its old content or the new."""
    draft = path.with_name(f".{path.name}.partial")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _require_finite(tensors: Mapping[str, torch.Tensor], path: str | os.PathLike[str]) -> None:
    for name, tensor in tensors.items():
        if not tensor.isfinite().all():
            raise ValueError(f"{path}: tensor {name} holds a value that is not finite")
