"""Training by imitation, with a checkpoint after each epoch."""

import hashlib
import io
import json
import math
import os
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

from branchwork.learning.curves import Point, point, write_curves
from branchwork.learning.graph import Graph
from branchwork.learning.metrics import Metrics, cross_entropy, measure, summarize
from branchwork.learning.network import GraphNetwork
from branchwork.learning.policy_file import load_policy, replace_file, save_policy
from branchwork.learning.samples import Batch, Samples

_CHECKPOINT, _POLICY = "checkpoint.pt", "policy.safetensors"
_NODES_TO_FIT = 300_000  # rows and variables, over all the samples that set the normalisation
_WARM_UP = 0.03  # the share of the steps in which the rate rises to its peak; it then falls linearly to zero
_MAX_GRADIENT = 2.0


def _setting(default: float, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Settings:
    """Everything besides the samples that determines a run."""

    epochs: int = _setting(10, "passes over the training samples")
    batch_size: int = _setting(16, "samples in a step of Adam")
    rate: float = _setting(2e-3, "the peak of the learning rate")
    temperature: float = _setting(0.2, "how much near misses count in the target; 0: the expert's choice alone")
    validation: float = _setting(0.1, "the share of the samples that picks the best epoch")
    test: float = _setting(0.1, "the share of the samples that is measured once, at the end")
    seed: int = _setting(0, "seeds the split, the first weights and the order of the samples")

    def __post_init__(self) -> None:
        for name in "epochs", "batch_size", "rate", "validation", "test":
            if not 0 < getattr(self, name) < math.inf:
                raise ValueError(f"{name} must be positive and finite, not {getattr(self, name)}")
        if not (self.temperature >= 0 and self.seed >= 0):
            raise ValueError("temperature and seed must not be negative")
        if self.validation + self.test >= 1:
            raise ValueError("validation and test leave no samples for training")


def train(
    samples: Samples,
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    device: torch.device | str = "cpu",
    memory: float = 8e9,
    report: Callable[[str], object] = print,
) -> Metrics:
    """Trains a network, or resumes the run in `out`, and returns the metrics of the best epoch on the test samples.

    `out` gets policy.safetensors, checkpoint.pt, curves.csv and curves.png. `memory` is in bytes of decoded samples.
    """
    settings = settings or Settings()
    run = _Run(Path(out), settings, _identity(samples), device)
    shares = 1 - settings.validation - settings.test, settings.validation, settings.test
    training, validation, test = parts = samples.split(*shares, seed=settings.seed)
    if not all(parts):
        raise ValueError("there are too few instances to split into training, validation and test samples")
    report(f"{len(training)} training, {len(validation)} validation and {len(test)} test samples")

    if len(run.points) < settings.epochs:
        samples.keep(memory)
    if run.points:
        report(f"resuming after epoch {len(run.points)}")
    else:
        run.network.fit_normalization(_spread(training).to(device))
    for epoch in range(len(run.points), settings.epochs):
        began = time.monotonic()
        seen = summarize(run.steps(training, epoch))
        unseen = measure(run.network, validation, settings.batch_size)
        run.save(point(epoch + 1, time.monotonic() - began, seen, unseen))
        report(f"epoch {epoch + 1}/{settings.epochs}: training loss {seen.loss:.4f}, validation {unseen}")

    best = load_policy(run.out / _POLICY).to(device)
    for dump, part in zip(test.dumps, test.by_dump(), strict=True):
        if 0 < len(part) < len(test):
            report(f"test, {len(part)} samples of {dump.directory.name}: {measure(best, part, settings.batch_size)}")
    metrics = measure(best, test, settings.batch_size)
    report(f"test: {metrics}")
    return metrics


class _Run:
    """The network, its optimiser and their files."""

    def __init__(self, out: Path, settings: Settings, identity: str, device: torch.device | str) -> None:
        self.out, self.settings, self.device = out, settings, device
        self.arguments = {"data": identity, **asdict(settings)}
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self.network = GraphNetwork().to(device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), fused=True)
        self.points: list[Point] = []
        if (out / _CHECKPOINT).exists():
            self._resume()
        elif out.exists() and any(path.suffix != ".partial" for path in out.iterdir()):
            raise ValueError(f"{out} holds files but no training run")

    def steps(self, samples: Samples, epoch: int) -> Iterator[tuple[Tensor, Tensor]]:
        """Trains for an epoch, and yields each batch's scores as they were before its step."""
        settings = self.settings
        order = np.random.default_rng([settings.seed, epoch]).permutation(len(samples)).tolist()
        loader = DataLoader(samples, settings.batch_size, sampler=order, collate_fn=Batch.join)
        for step, batch in enumerate(tqdm(loader, f"epoch {epoch + 1}", unit=" steps", leave=False, disable=None)):
            done = (epoch + (step + 0.5) / len(loader)) / settings.epochs
            self.optimizer.param_groups[0]["lr"] = settings.rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            batch = batch.to(self.device)
            scores = batch.pad(self.network(batch.graph))
            self.optimizer.zero_grad()
            torch.autograd.backward(cross_entropy(scores, batch.expert, settings.temperature).mean())
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT, foreach=True)
            self.optimizer.step()
            yield scores.detach(), batch.expert

    def save(self, latest: Point) -> None:
        """Writes the checkpoint first. The other files follow from it, so a resumed run can make up for them."""
        if not math.isfinite(latest["validation_loss"]):
            raise ValueError(f"training diverged in epoch {latest['epoch']}; lower the rate")
        self.points.append(latest)
        state = {"network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}
        content = io.BytesIO()
        torch.save({"arguments": self.arguments, "points": self.points, **state}, content)
        self.out.mkdir(parents=True, exist_ok=True)
        replace_file(self.out / _CHECKPOINT, content.getvalue())
        self._export()

    def _export(self) -> None:
        if self.points[-1] is min(self.points, key=lambda p: p["validation_loss"]):
            notes = {"training": json.dumps({**self.arguments, "epoch": len(self.points)})}
            save_policy(self.network, self.out / _POLICY, notes)
        write_curves(self.out, self.points)

    def _resume(self) -> None:
        try:
            saved = torch.load(self.out / _CHECKPOINT, self.device, weights_only=True)
            before, self.points = saved["arguments"], saved["points"]
            self.network.load_state_dict(saved["network"])
            self.optimizer.load_state_dict(saved["optimizer"])
        except (RuntimeError, OSError, EOFError, KeyError, pickle.UnpicklingError) as error:
            raise ValueError(f"{self.out / _CHECKPOINT} is damaged, or not a checkpoint of this version") from error
        for name, value in self.arguments.items():
            if before.get(name) != value:
                raise ValueError(f"{self.out} holds a run whose {name} is {before.get(name)}, not {value}")
        self._export()


def _identity(samples: Samples) -> str:
    digests = "".join(dump.manifest["digest"] for dump in samples.dumps)
    return hashlib.sha256(digests.encode() + samples.indices.tobytes()).hexdigest()[:16]


def _spread(samples: Samples) -> Graph:
    """Evenly spaced samples as one graph."""
    first = samples[0].graph
    stride = len(samples) * (len(first.variables) + len(first.rows)) // _NODES_TO_FIT + 1
    return Graph.join([samples[k].graph for k in range(0, len(samples), stride)])
