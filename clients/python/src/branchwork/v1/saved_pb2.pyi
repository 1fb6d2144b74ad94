from branchwork.v1 import solver_pb2 as _solver_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SavedEpisode(_message.Message):
    __slots__ = ("version", "problem", "meaning", "history")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    version: int
    problem: _solver_pb2.Problem
    meaning: Meaning
    history: History
    def __init__(self, version: _Optional[int] = ..., problem: _Optional[_Union[_solver_pb2.Problem, _Mapping]] = ..., meaning: _Optional[_Union[Meaning, _Mapping]] = ..., history: _Optional[_Union[History, _Mapping]] = ...) -> None: ...

class Meaning(_message.Message):
    __slots__ = ("params", "statistics", "solution", "open", "bounds")
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    STATISTICS_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    params: _solver_pb2.Settings
    statistics: _solver_pb2.Statistics
    solution: bytes
    open: _containers.RepeatedCompositeFieldContainer[OpenRegion]
    bounds: _solver_pb2.BoundHistory
    def __init__(self, params: _Optional[_Union[_solver_pb2.Settings, _Mapping]] = ..., statistics: _Optional[_Union[_solver_pb2.Statistics, _Mapping]] = ..., solution: _Optional[bytes] = ..., open: _Optional[_Iterable[_Union[OpenRegion, _Mapping]]] = ..., bounds: _Optional[_Union[_solver_pb2.BoundHistory, _Mapping]] = ...) -> None: ...

class OpenRegion(_message.Message):
    __slots__ = ("columns", "lower", "upper", "bound")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    BOUND_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[int]
    lower: _containers.RepeatedScalarFieldContainer[float]
    upper: _containers.RepeatedScalarFieldContainer[float]
    bound: float
    def __init__(self, columns: _Optional[_Iterable[int]] = ..., lower: _Optional[_Iterable[float]] = ..., upper: _Optional[_Iterable[float]] = ..., bound: _Optional[float] = ...) -> None: ...

class History(_message.Message):
    __slots__ = ("seed", "params", "start_solution", "journal", "polled", "decision")
    SEED_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    START_SOLUTION_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    POLLED_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    seed: int
    params: _solver_pb2.Settings
    start_solution: _containers.RepeatedScalarFieldContainer[float]
    journal: _containers.RepeatedCompositeFieldContainer[JournalEntry]
    polled: int
    decision: str
    def __init__(self, seed: _Optional[int] = ..., params: _Optional[_Union[_solver_pb2.Settings, _Mapping]] = ..., start_solution: _Optional[_Iterable[float]] = ..., journal: _Optional[_Iterable[_Union[JournalEntry, _Mapping]]] = ..., polled: _Optional[int] = ..., decision: _Optional[str] = ...) -> None: ...

class JournalEntry(_message.Message):
    __slots__ = ("step", "decision", "work", "solver_nanoseconds")
    STEP_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    WORK_FIELD_NUMBER: _ClassVar[int]
    SOLVER_NANOSECONDS_FIELD_NUMBER: _ClassVar[int]
    step: _solver_pb2.Step
    decision: str
    work: int
    solver_nanoseconds: int
    def __init__(self, step: _Optional[_Union[_solver_pb2.Step, _Mapping]] = ..., decision: _Optional[str] = ..., work: _Optional[int] = ..., solver_nanoseconds: _Optional[int] = ...) -> None: ...
