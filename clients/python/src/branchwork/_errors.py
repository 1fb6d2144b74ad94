"""The package's exceptions, and the protocol's errors as those."""

from branchwork.v1 import solver_pb2 as pb


class Error(Exception):
    """The base of this package's exceptions."""


class MarkovError(Error):
    """The episode's state does not allow the call, as for a step after its end."""


class ScipError(Error, ValueError, RuntimeError):
    """A model cannot be read or generated, or a parameter is unknown or cannot take the value.

    Like the next class, it also is each of the built-in exceptions that Ecole raises for these causes.
    """


class IllegalActionError(ScipError, TypeError):
    """The action was refused, and the episode goes on unchanged."""


class LimitError(ScipError):
    """The request passes the limit that the message names, and has changed nothing."""


class UnsupportedError(Error, AttributeError, NotImplementedError):
    """The stand-in for PySCIPOpt lacks the call."""


class IteratorExhausted(Error, StopIteration):  # noqa: N818 (Ecole's name)
    """A generator has no files left."""


class SolverError(Error):
    """Numerical trouble or a fault in the solver ended the episode.

    Attributes:
        saved: the content of a file for an environment's `restore`, which repeats the episode up to the fault. It is
            empty for a fault before the solve.
        replay: the protocol's requests that repeat the fault in any case.
    """

    saved = b""
    replay: tuple[bytes, ...] = ()


class ServerError(Error, ConnectionError):
    """The server cannot be started or reached, or has gone away with its episodes."""


_BY_CODE: dict[int, type[Error]] = {
    pb.ERROR_CODE_UNKNOWN_EPISODE: MarkovError,
    pb.ERROR_CODE_INVALID_MODEL: ScipError,
    pb.ERROR_CODE_INVALID_PARAMETER: ScipError,
    pb.ERROR_CODE_ILLEGAL_ACTION: IllegalActionError,
    pb.ERROR_CODE_WRONG_STATE: MarkovError,
    pb.ERROR_CODE_FAILED: SolverError,
    pb.ERROR_CODE_LIMIT_EXCEEDED: LimitError,
    pb.ERROR_CODE_DRAINING: ServerError,
}


def exception(error: pb.Error) -> Error:
    raised = _BY_CODE.get(error.code, Error)(error.message)
    if isinstance(raised, SolverError) and error.replay:
        raised.saved = error.replay[0].load.saved
        raised.replay = tuple(request.SerializeToString() for request in error.replay)
    return raised
