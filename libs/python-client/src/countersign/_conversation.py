import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from ._binding import flow
from ._flows import Flow, Pause, fetch, is_passing
from ._request import Call, TokenSource, or_random
from ._runners import AsyncRunner, SyncRunner
from .errors import ApiConnectionError, ApiError, ConversationError, InvalidRequestError
from .generated.models import NewTask, NewUtterance, TokenLifetime
from .generated.operations import Operations

T = TypeVar("T")
AnyClient = TypeVar("AnyClient", bound=SyncRunner | AsyncRunner)

DEFAULT_TOKEN_SECONDS = 600
MAX_SHOWN_LENGTH = 8_000
"""In UTF-16 code units, as the service counts."""
TOO_LONG = "[The assistant's message was too long to record.]"
"""Recorded in place of a longer message. Any part of that message could offer what the whole does not."""
MAX_REMEMBERED_TURNS = 1_000
TASK_IS_OVER = frozenset({"task_ended", "task_expired", "task_not_found"})
"""A task is not found when the log was restored to a time before it."""
QUEUE_POLL = 0.01
"""Callers poll for their place in the queue, because no lock serves both threads and asyncio."""


@dataclass(eq=False)
class Turn:
    key: str
    body: NewUtterance
    has_failed: bool = False
    opens_task: bool = False
    """It found no live task when it was said."""
    refusal: Exception | None = None


@dataclass(frozen=True)
class HeldToken:
    task_id: str
    token: str = field(repr=False)
    asked_at: float
    """Its age is counted from here, so the service's clock need not agree with this one."""


class Conversation(Generic[AnyClient]):
    """One user's conversation with one agent, held in one task after another. `Client.conversation` makes it."""

    def __init__(self, orchestrator: AnyClient, terms: NewTask, task_id: str | None = None) -> None:
        if "utterance" in terms or "shown" in terms:
            raise ValueError("Give the user's words to record().")
        self.agent = cast(AnyClient, orchestrator.with_token(TokenSource(self._tokens_of_one_task)))
        """The client for the model's calls. It refuses while a turn is unrecorded, and never opens a task."""
        self._run: Callable[[Flow[Any]], Any] = orchestrator._run
        self._settings = orchestrator._settings
        self._terms: NewTask = {"tokenSeconds": DEFAULT_TOKEN_SECONDS, **terms}
        self._unrecorded: list[Turn] = []
        """Oldest first. A turn that failed stays here, so that no later one overtakes it."""
        self._recorded: dict[str, str] = {}
        """Words by key. The service recognises a repeated turn only within the task that holds it."""
        self._queue: list[Flow[None]] = []
        self._task_id = task_id
        self._is_owner_checked = False
        self._must_end = False
        self._held: HeldToken | None = None

    @property
    def task_id(self) -> str | None:
        """The newest task, live or not. Store it after each turn, to resume from."""
        return self._task_id

    @flow
    def record(self, utterance: str, *, shown: str | None = None, message_id: str | None = None) -> Flow[None]:
        """Records the user's own words, in a new task if none is live. If it fails, call it again with the same turn.

        `shown` is the assistant's message that the user was answering, as they saw it. `message_id` is unique among
        all of this user's messages: a message is recorded once, however often it is given.
        """
        body: NewUtterance = {"utterance": utterance}
        if shown:
            body["shown"] = shown if len(shown.encode("utf-16-le", "replace")) <= 2 * MAX_SHOWN_LENGTH else TOO_LONG
        retried = next((last.key for last in self._unrecorded[-1:] if last.has_failed and last.body == body), None)
        turn = Turn(or_random(retried) if message_id is None else message_id, body)
        # This runs before the flow does, so the agent is held back even if asyncio never starts the recording.
        self._unrecorded.append(turn)
        return self._record(turn)

    @flow
    def token(self) -> Flow[str]:
        """A token with at least half of its life left, unless renewal is failing. Ask for it before each request."""
        return self._tokens_of_one_task()()

    @flow
    def end(self) -> Flow[None]:
        """Ends the task. A later turn opens another."""
        return self._in_order(self._end(self._unrecorded.copy()))

    def _in_order(self, step: Flow[None]) -> Flow[None]:
        self._queue.append(step)
        try:
            while self._queue[0] is not step:
                yield Pause(QUEUE_POLL)
            yield from step
        finally:
            self._queue.remove(step)

    def _record(self, turn: Turn) -> Flow[None]:
        try:
            yield from self._in_order(self._record_up_to(turn))
        except BaseException:
            turn.has_failed = True
            raise

    def _record_up_to(self, turn: Turn) -> Flow[None]:
        yield from self._check_owner()
        if self._must_end:
            yield from self._end_task()
        while turn in self._unrecorded:
            oldest = self._unrecorded[0]
            try:
                yield from self._send(oldest)
            except (ApiError, ValueError) as error:
                is_unrecordable = isinstance(error, InvalidRequestError | ValueError)
                was_denied_a_task = oldest.opens_task and isinstance(error, ApiError) and not is_passing(error)
                if not is_unrecordable and not was_denied_a_task:
                    raise
                # The turn may have taken an order back, so nothing that the task holds may be acted on.
                yield from self._end_task()
                oldest.refusal = error
            self._unrecorded.remove(oldest)
        if turn.refusal:
            raise turn.refusal

    def _send(self, turn: Turn) -> Flow[None]:
        if (turn.key, turn.body["utterance"]) in self._recorded.items() or (yield from self._append(turn)):
            return
        # A turn that failed earlier was said in a task which is now over, and does not carry into the next.
        if turn.has_failed and not turn.opens_task and self._task_id is not None:
            return
        turn.opens_task = True
        # The task opens without words, so that its first turn is recorded under its key like any other. A repeated
        # turn finds the task that it opened before, and opens no other if that one is over.
        asked_at = time.time()
        task = yield from self._unless_over(Operations.open_task.define(self, self._terms, idempotency_key=turn.key))
        if task:
            self._task_id, self._held = task["id"], HeldToken(task["id"], task["token"], asked_at)
            yield from self._append(turn)

    def _append(self, turn: Turn) -> Flow[bool]:
        """False if there is no task that can take the turn."""
        if self._task_id is None:
            return False
        call = Operations.append_utterance.define(self, self._task_id, turn.body, idempotency_key=turn.key)
        try:
            yield from fetch(self._settings, call)
        except ApiError as error:
            if error.code == "too_many_turns":
                # A full task is ended, or its tokens would go on acting on words that the user has since taken back.
                yield from fetch(self._settings, Operations.end_task.define(self, self._task_id))
            elif error.code not in TASK_IS_OVER:
                raise
            return False
        self._recorded[turn.key] = turn.body["utterance"]
        if len(self._recorded) > MAX_REMEMBERED_TURNS:
            del self._recorded[next(iter(self._recorded))]
        return True

    def _end(self, earlier: list[Turn]) -> Flow[None]:
        for turn in earlier:
            if turn in self._unrecorded:
                self._unrecorded.remove(turn)
        yield from self._end_task()

    def _end_task(self) -> Flow[None]:
        self._must_end = True
        yield from self._check_owner()
        if self._task_id is not None:
            yield from self._unless_over(Operations.end_task.define(self, self._task_id))
        self._held, self._must_end = None, False

    def _check_owner(self) -> Flow[None]:
        """Resumed from the wrong id, one user's words would spend another's money."""
        if self._task_id is not None and not self._is_owner_checked:
            task = yield from self._unless_over(Operations.get_task.define(self, self._task_id))
            if task and task["userId"] != self._terms.get("userId"):
                raise ConversationError(f"The task {task['id']} belongs to another user.")
        self._is_owner_checked = True

    def _unless_over(self, call: Call[T]) -> Flow[T | None]:
        try:
            return (yield from fetch(self._settings, call))
        except ApiError as error:
            if error.code in TASK_IS_OVER:
                return None
            raise

    def _tokens_of_one_task(self) -> Callable[[], Flow[str]]:
        """An idempotency key belongs to its task, so a call that was retried in the next task could pay again."""
        task_id: str | None = None

        def next_token() -> Flow[str]:
            nonlocal task_id
            task_id = yield from self._task_to_act_in(task_id)
            token = yield from self._token_of(task_id)
            # The user may have spoken during the renewal.
            yield from self._task_to_act_in(task_id)
            return token

        return next_token

    def _task_to_act_in(self, expected: str | None) -> Flow[str]:
        if self._unrecorded:
            # A recording that has just been scheduled gets to join the queue.
            yield Pause(QUEUE_POLL)
        while self._queue:
            yield Pause(QUEUE_POLL)
        task_id = self._task_id
        if self._unrecorded:
            raise ConversationError("The user's last turn is not recorded. Record it again before the agent acts.")
        if task_id is None or self._must_end:
            raise ConversationError("There is no live task. The user's next turn opens one.")
        if expected not in (None, task_id):
            raise ConversationError("The task in which this call began is over.")
        return task_id

    def _token_of(self, task_id: str) -> Flow[str]:
        seconds, held = self._terms["tokenSeconds"], self._held
        if held and held.task_id != task_id:
            held = None
        if held and time.time() - held.asked_at < seconds / 2:
            return held.token
        yield from self._check_owner()
        asked_at, lifetime = time.time(), TokenLifetime(tokenSeconds=seconds)
        try:
            task = yield from fetch(
                self._settings, Operations.renew_task_token.define(self, task_id, lifetime, max_retries=0)
            )
        except (ApiError, ApiConnectionError) as error:
            if isinstance(error, ApiError) and error.code in TASK_IS_OVER:
                raise ConversationError("The task is over. The user's next turn opens another.") from error
            if held and time.time() - held.asked_at < seconds:
                return held.token
            raise
        self._held = HeldToken(task_id, task["token"], asked_at)
        return task["token"]
