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


class UnsupportedError(Error, AttributeError, NotImplementedError):
    """The stand-in for PySCIPOpt lacks the call."""


class IteratorExhausted(Error, StopIteration):  # noqa: N818 (Ecole's name)
    """A generator has no files left."""


class SolverError(Error):
    """Numerical trouble or a fault in the solver ended the episode."""


class ServerError(Error, ConnectionError):
    """The server cannot be started or reached, or has gone away with its episodes."""


_BY_CODE: dict[int, type[Error]] = {
    pb.ERROR_CODE_UNKNOWN_EPISODE: MarkovError,
    pb.ERROR_CODE_INVALID_MODEL: ScipError,
    pb.ERROR_CODE_INVALID_PARAMETER: ScipError,
    pb.ERROR_CODE_ILLEGAL_ACTION: IllegalActionError,
    pb.ERROR_CODE_WRONG_STATE: MarkovError,
    pb.ERROR_CODE_FAILED: SolverError,
}


def exception(error: pb.Error) -> Error:
    return _BY_CODE.get(error.code, Error)(error.message)
