"""Records an agent that plays in Python. The binary writes the files, as it does for `collect`."""

import base64
import contextlib
import json
import os
import struct
import subprocess
import warnings
import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from branchwork._embedded import BINARY, failure
from branchwork._episode import Episode
from branchwork._errors import Error, MarkovError
from branchwork.dataset._reader import DatasetError
from branchwork.dataset._strips import Leaf, absent, flatten
from branchwork.environment import Environment, Transition
from branchwork.v1 import solver_pb2 as pb

Leaves = dict[str, Leaf | None]

# All samples have the same arrays. While a part of the observation has only been None, up to this many wait for it.
_MOST_HELD = 256


class _Decision(NamedTuple):
    episode: Episode
    step: int
    name: str | None
    action_set: np.ndarray[Any, Any]
    leaves: Leaves


class Recorder:
    """Wraps an environment, and dumps what its agent sees and does in the format of `branchwork collect`.

    Use it in a `with` block, or call `close`. Whole episodes survive a crash. Any other attribute is the environment's.

    Args:
        env: its observations may be any nesting of numeric arrays, and its reward must be a number.
        directory: must be new or empty, unless `append` adds to an earlier recording.
    """

    def __init__(self, env: Environment, directory: str | os.PathLike[str], *, append: bool = False) -> None:
        self.env = env
        decisions = [{"name": d.name, "options": {k: str(v) for k, v in d.options}} for d in env.dynamics._decisions()]
        self._sink = _Sink(directory, {"decisions": decisions, "append": append})
        self._abandon = weakref.finalize(self, self._sink.close, complete=False)
        self._pending: _Decision | None = None  # None outside an episode
        self._reset_reward = self._return = 0.0

    def __getattr__(self, name: str) -> Any:
        if name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def reset(self, *args: Any, **kwargs: Any) -> Transition:
        """As the environment's. An episode that was under way stays in the dump, with the status "unsolved"."""
        self._sink.check()
        self._end_episode()
        transition = self.env.reset(*args, **kwargs)
        self._reset_reward = self._return = _number(transition[2])
        return self._arrive(transition)

    def step(self, action: Any, *, scores: ArrayLike | None = None, record: bool = True) -> Transition:
        """As the environment's. `scores` rates each entry of the action set. Without `record` the step is no sample."""
        decision = self._current()
        rated = np.asarray([] if scores is None else scores, np.float64)
        if scores is not None and rated.shape != decision.action_set.shape:
            raise ValueError(f"scores must have the action set's shape {decision.action_set.shape}, not {rated.shape}")
        return self._leave(decision, self.env.step(action), rated, record)

    def finish(self, *, record: bool = True) -> Transition:
        """As the environment's."""
        return self._leave(self._current(), self.env.finish(), np.empty(0), record)

    def close(self) -> None:
        """Complete the dump. The environment stays open."""
        self.__exit__(None)

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, exception: object, *details: object) -> None:
        if self._abandon.detach():
            try:
                self._end_episode()
            finally:
                self._sink.close(complete=exception is None)

    def _current(self) -> _Decision:
        decision, model = self._pending, self.env._running_model()
        if decision is None or (model._episode, model._episode._step - 1) != (decision.episode, decision.step):
            raise MarkovError("the recorder has not seen this decision: call reset and step on it, not on its env")
        return decision

    def _leave(self, decision: _Decision, transition: Transition, scores: Any, record: bool) -> Transition:
        reward = _number(transition[2])
        self._return += reward
        if record:
            sample = {
                "step": decision.step,
                "decision": decision.name,
                "action_set": _text(decision.action_set.tobytes()),
                "scores": _text(scores.tobytes()),
                "answer": _text(decision.episode.answer.SerializeToString()),
                "reward_bits": _bits(reward),
                "done": transition[3],
            }
            self._sink.add({"sample": sample}, decision.leaves)
        return self._arrive(transition)

    def _arrive(self, transition: Transition) -> Transition:
        observation, action_set, _, done, _ = transition
        assert self.env.model is not None
        episode, actions = self.env.model._episode, np.array([] if action_set is None else action_set, np.int64)
        self._pending = _Decision(episode, episode._step - 1, episode.decision, actions, dict(flatten(observation)))
        if done:
            self._end_episode()
        return transition

    def _end_episode(self) -> None:
        last, self._pending = self._pending, None
        if last is None or not self._sink.running:
            return
        try:
            saved = last.episode.call(save=pb.Save()).file.content
        except Error as error:
            warnings.warn(f"the unfinished episode is not recorded: {error}", stacklevel=3)
            self._sink.add({"drop": True})
        else:
            rewards = {"reset_reward_bits": _bits(self._reset_reward), "return_bits": _bits(self._return)}
            self._sink.add({"end": {"saved": _text(saved), **rewards}})


class _Sink:
    """The child that writes the dump. env/dataset/record.go defines the messages."""

    def __init__(self, directory: str | os.PathLike[str], opening: dict[str, Any]) -> None:
        pipe = subprocess.PIPE
        command = [os.fspath(BINARY), "record", "--", os.fspath(directory)]
        # In a session of its own it survives a terminal's Ctrl-C, and then commits what it has.
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        self._owner = os.getpid()
        self.running = True
        self._arrays: dict[str, dict[str, Any]] = {}
        self._held: list[tuple[dict[str, Any], Leaves | None]] | None = []  # None once the arrays are fixed
        self._missing: set[str] = set()
        self._send({"open": opening}, None)

    def check(self) -> None:
        if not self.running:
            raise DatasetError("the recorder is closed")

    def add(self, message: dict[str, Any], leaves: Leaves | None = None) -> None:
        self.check()
        for name, leaf in (leaves or {}).items():
            if leaf is None:
                self._missing.add(name)
            elif self._held is not None:
                self._arrays.setdefault(name, leaf.description)
            if leaf is not None and leaf.description != (known := self._arrays.get(name)):
                raise DatasetError(f"all samples must have the same arrays: {leaf.description} was {known} before")
        if self._held is None:
            self._send(message, leaves)
            return
        self._held.append((message, leaves))
        seen = all(any(f"{name}/".startswith(f"{gap}/") or not gap for name in self._arrays) for gap in self._missing)
        if (self._arrays and seen) or len(self._held) >= _MOST_HELD:
            self._release()

    def _release(self) -> None:
        held, self._held = self._held, None
        for message, leaves in held or ():
            self._send(message, leaves)

    def _send(self, message: dict[str, Any], leaves: Leaves | None) -> None:
        assert self._process.stdin is not None and self._process.stdout is not None
        strips: list[list[bytes]] = []
        if leaves is not None:
            arrays = [self._arrays[name] for name in sorted(self._arrays)]
            for array in arrays:
                strips += leaf.strips if (leaf := leaves.get(array["name"])) else absent(array)
            message["sample"] |= {"arrays": arrays, "sizes": [[len(column) for column in strip] for strip in strips]}
        self.running = False  # stays so if an interrupt cuts the message short
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(b"".join([json.dumps(message).encode(), b"\n", *(c for s in strips for c in s)]))
            self._process.stdin.flush()
            self.running = leaves is not None or bool(self._process.stdout.readline())
        if not self.running:
            self._wait(b"")

    def close(self, complete: bool) -> None:
        if os.getpid() != self._owner or self._process.returncode is not None:
            return
        if self.running:
            self._release()
        self._wait(b'{"close": true}\n' if complete and self.running else b"")

    def _wait(self, last: bytes) -> None:
        self.running = False
        errors = self._process.communicate(last)[1]
        if self._process.returncode != 0:
            raise DatasetError(failure(errors, self._process.returncode))


def _number(reward: Any) -> float:
    try:
        return float(reward)
    except (TypeError, ValueError):
        raise TypeError(f"a recorded reward must be one number, not {reward!r}") from None


def _bits(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()
