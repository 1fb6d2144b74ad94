"""One episode on a server, in the protocol's terms."""

import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from branchwork import _settings
from branchwork._arrays import Mirror
from branchwork._errors import IllegalActionError, MarkovError
from branchwork._session import Session
from branchwork._settings import Function, Value
from branchwork.v1 import solver_pb2 as pb


class Episode:
    """A model, its parameters and their solve. The server frees them when this object is closed or collected."""

    def __init__(self, session: Session, source: pb.Load) -> None:
        """Reserve a number. Use `load`, `copy` or `fork` to get an episode that exists."""
        self.session = session
        self.source = source
        self.summary = pb.Summary()
        self.params: dict[str, Value] = {}  # those that were set

        # Set before `start`. Declared functions ride on every transition.
        self.seed = 0
        self.declared_observations: list[Function] = []
        self.declared_rewards: list[Function] = []

        self.started = False
        self.decision: str | None = None
        self._step = 0
        self._statistics: pb.Statistics | None = None
        self._totals: dict[Function, float] = {}
        self._mirrors: dict[Function, Mirror] = {}

        self._number = session.new_episode()
        self._release = weakref.finalize(self, session.post, pb.SessionRequest(episode=self._number, close=pb.Close()))

    @classmethod
    def load(cls, session: Session, source: pb.Load) -> "Episode":
        episode = cls(session, source)
        episode.summary = episode.call(load=source).summary
        return episode

    def call(self, **operation: Any) -> pb.SessionResponse:
        if not self._release.alive:
            raise MarkovError("the model was closed with its environment")
        return self.session.call(pb.SessionRequest(episode=self._number, **operation))

    def close(self) -> None:
        self.decision = None
        self._mirrors.clear()
        self._release()

    def copy(self, session: Session) -> "Episode":
        """The original problem and the parameters, in the given session."""
        if session is self.session and self._release.alive:
            return self._copy(fork=False)
        episode = Episode.load(session, self.source)
        episode.configure(self.params)
        return episode

    def fork(self) -> "Episode":
        fork = self._copy(fork=True)
        fork.seed, fork.started, fork.decision = self.seed, self.started, self.decision
        fork.declared_observations = self.declared_observations.copy()
        fork.declared_rewards = self.declared_rewards.copy()
        fork._statistics, fork._totals = self._statistics, self._totals.copy()
        return fork

    def _copy(self, fork: bool) -> "Episode":
        episode = Episode(self.session, self.source)
        episode.summary = self.call(copy=pb.Copy(into=episode._number, fork=fork)).summary
        episode.params = self.params.copy()
        return episode

    def configure(self, params: dict[str, Value]) -> None:
        if params:
            self.call(configure=pb.Configure(params=_settings.encode(params)))
            self.params.update(params)

    def declare_reward(self, reward: Function) -> None:
        if not self.started and reward not in self.declared_rewards:
            self.declared_rewards.append(reward)

    def start(self, decisions: Sequence[Function]) -> NDArray[np.int64] | None:
        """Solve up to the first decision, and return its action set."""
        if self.started:
            raise MarkovError("the solve has already started")
        self.started = True
        declared = pb.Query(
            observations=[function.encode() for function in self.declared_observations],
            rewards=[function.encode() for function in self.declared_rewards],
        )
        return self._advance(
            start=pb.Start(seed=self.seed, decisions=[d.encode() for d in decisions], declared=declared)
        )

    def step(self, action: pb.Action | None) -> NDArray[np.int64] | None:
        """Answer the decision, with the solver's own rule for None, and return the next action set."""
        decision, statistics = self.decision, self._statistics
        if decision is None:
            raise MarkovError("no decision is pending: the episode is over or has not begun")
        try:
            return self._advance(step=pb.Step(action=action))
        except IllegalActionError:
            self.decision, self._statistics = decision, statistics
            raise

    def _advance(self, **operation: Any) -> NDArray[np.int64] | None:
        # No decision is pending until the last line, so an interrupt cannot leave half-patched arrays in use.
        self.decision = self._statistics = None
        transition = self.call(**operation).transition
        data = transition.data
        self._step += 1
        self._statistics = transition.statistics
        self._totals = dict(zip(self.declared_rewards, data.rewards, strict=True))
        if not transition.decision:
            self._mirrors.clear()
            return None
        for function, changes in zip(self.declared_observations, data.observations, strict=True):
            if function not in self._mirrors:
                self._mirrors[function] = Mirror()
            self._mirrors[function].apply(changes, self._step)
        self.decision = transition.decision
        return np.frombuffer(transition.action_set, "<i8").copy()

    def observe(self, function: Function) -> dict[str, Any] | None:
        """The observation's arrays at the pending decision, or None without one."""
        if self.decision is None:
            return None
        mirror = self._mirrors.get(function)
        if mirror is None or mirror.step != self._step:
            # While the request runs the mirror is out of the table, so after an interrupt all is sent again.
            self._mirrors.pop(function, None)
            query = pb.Query(observations=[function.encode()], resend=mirror is None)
            mirror = mirror or Mirror()
            mirror.apply(self.call(query=query).data.observations[0], self._step)
            self._mirrors[function] = mirror
        return mirror.copies()

    def total(self, reward: Function) -> float:
        """The reward for the episode so far."""
        if not self.started:
            return 0.0
        if reward not in self._totals:
            self._totals[reward] = self.call(query=pb.Query(rewards=[reward.encode()])).data.rewards[0]
        return self._totals[reward]

    @property
    def statistics(self) -> pb.Statistics:
        if self._statistics is None:
            self._statistics = self.call(describe=pb.Describe()).description.statistics
        return self._statistics
