"""Work spread over the Ray cluster that `ray.init` has joined. This module never starts one.

Every node needs the same version of this package, and no shared files. A worker that uses an environment runs its own
embedded server. A call whose worker, node or server is lost is made again, so it must be safe to repeat.
"""

import base64
import contextlib
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any, TypeVar

from branchwork._embedded import BINARY, failure
from branchwork._errors import Error, ServerError
from branchwork.dataset import DatasetError

__all__ = ["collect", "map"]

_In = TypeVar("_In")
_Out = TypeVar("_Out")

# Enough for a cluster that keeps losing machines, and an end for a call that kills every worker it meets.
_RETRIES = 20


def _ray() -> Any:
    import ray

    if not ray.is_initialized():
        raise Error("call ray.init(...) first, to choose the cluster")
    return ray


def _call(function: Callable[[_In], _Out], item: _In) -> _Out:
    return function(item)


def _remote(function: Callable[[_In], Any]) -> Callable[[_In], Any]:
    """Returns what starts a call on one core, and gives its reference."""
    task = _ray().remote(num_cpus=1, max_retries=_RETRIES, retry_exceptions=[ServerError])(_call)
    shared = _ray().put(function)
    return lambda item: task.remote(shared, item)


def _default_in_flight() -> int:
    """Two calls a core, so that none idles while results travel."""
    return 2 * max(1, int(_ray().cluster_resources().get("CPU", 1)))


def map(
    function: Callable[[_In], _Out], items: Iterable[_In], *, ordered: bool = True, in_flight: int | None = None
) -> Iterator[_Out]:
    """Yield `function(item)` for each item: in order, or else as the calls finish. A call's exception is raised here.

    At most `in_flight` calls run at once, by default two for each of the cluster's cores. In order, a slow call holds
    back the later results, but not the later calls.
    """
    ray, start, most = _ray(), _remote(function), in_flight or _default_in_flight()
    waiting, turn = enumerate(items), 0
    running: dict[Any, int] = {}
    finished: dict[int, Any] = {}
    try:
        while True:
            running.update((start(item), k) for k, item in itertools.islice(waiting, most - len(running)))
            if not running:
                return
            (call,), _ = ray.wait(list(running))
            position = running.pop(call)
            finished[position if ordered else turn] = call
            while turn in finished:
                yield ray.get(finished.pop(turn))
                turn += 1
    finally:
        for call in running:
            ray.cancel(call)


def collect(
    instances: str | os.PathLike[str], samples: int, out: str | os.PathLike[str], **options: Any
) -> dict[str, Any]:
    """Run `branchwork collect` with its episodes played on the cluster, and return what `inspect --json` prints.

    The dump is written on this machine. It is the one that the command writes, and either can resume the other's.

    Args:
        options: the command's flags, as in `seed=1, transitions=True, set={"limits/nodes": 1000}`. A list repeats its
            flag. `workers` is the number of episodes in flight, by default two for each of the cluster's cores.
    """
    start = _remote(_play)
    flags = _flags({"instances": instances, "samples": samples, "out": out, "workers": _default_in_flight()} | options)
    pipe = subprocess.PIPE
    # Progress comes on standard error, and so does the reason for a failure, as the last line.
    with subprocess.Popen([BINARY, "collect", "--delegate", *flags], stdin=pipe, stdout=pipe, stderr=pipe) as child:
        assert child.stdin is not None and child.stdout is not None and child.stderr is not None
        errors: list[bytes] = []
        relay = threading.Thread(target=_relay, args=(child.stderr, errors))
        relay.start()
        try:
            _serve(child.stdout, child.stdin, start)
        except BaseException:
            child.kill()
            raise
        finally:
            relay.join()
    if child.returncode != 0:
        raise DatasetError(failure(b"".join(errors), child.returncode))
    summary: dict[str, Any] = json.loads(_run("inspect", "--json", "--", os.fspath(out)))
    return summary


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        if isinstance(given, Mapping):
            given = [f"{key}={value}" for key, value in given.items()]
        for value in given if isinstance(given, list | tuple) else [given]:
            yield f"--{name.replace('_', '-')}={value}"


def _relay(stream: IO[bytes], errors: list[bytes]) -> None:
    for line in stream:
        if errors or line.startswith(b"branchwork: "):
            errors.append(line)
        else:
            print(line.decode(errors="replace"), end="", file=sys.stderr)


def _serve(requests: IO[bytes], replies: IO[bytes], start: Callable[[str], Any]) -> None:
    """Answer the collector's requests until it ends. env/dataset/delegate.go defines them."""
    ray = _ray()
    events: queue.SimpleQueue[Any] = queue.SimpleQueue()  # lines, the end, and (id, finished future)
    running: dict[int, Any] = {}

    def listen() -> None:
        with contextlib.suppress(ValueError):  # closed after an interrupt
            for line in requests:
                events.put(line)
        events.put(None)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while (event := events.get()) is not None:
            if isinstance(event, tuple):
                del running[event[0]]
                with contextlib.suppress(BrokenPipeError):  # it has its samples
                    replies.write(_reply(*event))
                    replies.flush()
            elif event.endswith(b"\n"):
                request = json.loads(event)
                running[request["id"]] = call = start(request["job"])
                call.future().add_done_callback(lambda done, number=request["id"]: events.put((number, done)))
    finally:
        for call in running.values():
            ray.cancel(call)
        with contextlib.suppress(BrokenPipeError):
            replies.close()


def _reply(number: int, done: Any) -> bytes:
    if (error := done.exception()) is not None:
        reply = {"id": number, "error": f"on a worker: {getattr(error, 'cause', error)}"}
    else:
        reply = {"id": number, "part": base64.b64encode(done.result()).decode()}
    return json.dumps(reply).encode() + b"\n"


def _play(job: str) -> bytes:
    return _run("play", line=job.encode())


def _run(*arguments: str, line: bytes = b"") -> bytes:
    """Run the binary on a line of input. The pipe then stays open, so that the binary can tell if this process dies."""
    pipe = subprocess.PIPE
    with subprocess.Popen([BINARY, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as child:
        assert child.stdin is not None and child.stdout is not None and child.stderr is not None
        with contextlib.suppress(BrokenPipeError), open(child.stdin.fileno(), "wb", closefd=False) as buffered:
            buffered.write(line + b"\n")
        output, errors = child.stdout.read(), child.stderr.read()
        status = child.wait()
    if status != 0:
        raise (ServerError if status < 0 else DatasetError)(failure(errors, status))
    return output
