from typing import Literal

from ._binding import flow, stream
from ._conversation import AnyClient, Conversation
from ._flows import Flow, Stream, follow, wait
from ._request import Settings
from ._runners import AsyncRunner, SyncRunner
from .generated.models import ConsentRequest, FeedItem, Mandate, NewTask, NoticeKind, Payment, Refund
from .generated.operations import Operations

DEFAULT_WAIT = 300.0


class Helpers(Operations):
    _settings: Settings

    def conversation(self: AnyClient, terms: NewTask, task_id: str | None = None) -> Conversation[AnyClient]:  # type: ignore[misc]
        """For the orchestrator: records a user's turns and keeps the agent's token fresh. A `task_id` resumes one."""
        return Conversation(self, terms, task_id)

    @flow
    def wait_for_payment(self, id: str, *, timeout: float = DEFAULT_WAIT) -> Flow[Payment]:
        """Until the user has answered and the provider has too. It may have ended in any way, so read its `status`."""
        call = Operations.get_payment.define(self, id)
        return wait(self._settings, call, ("needs_confirmation", "processing"), timeout)

    @flow
    def wait_for_refund(self, id: str, *, timeout: float = DEFAULT_WAIT) -> Flow[Refund]:
        return wait(self._settings, Operations.get_refund.define(self, id), ("needs_approval", "processing"), timeout)

    @flow
    def wait_for_mandate(self, id: str, *, timeout: float = DEFAULT_WAIT) -> Flow[Mandate]:
        return wait(self._settings, Operations.get_mandate.define(self, id), ("needs_confirmation",), timeout)

    @flow
    def wait_for_consent(self, request_id: str, *, timeout: float = DEFAULT_WAIT) -> Flow[ConsentRequest]:
        return wait(self._settings, Operations.get_consent_request.define(self, request_id), ("pending",), timeout)

    @stream
    def follow(
        self,
        *,
        cursor: str | None = None,
        start: Literal["beginning", "now"] | None = None,
        kind: list[NoticeKind] | None = None,
        user_id: str | None = None,
        limit: int | None = None,
    ) -> Stream[FeedItem]:
        """The feed without end, through outages. Store an item's `cursor` once it is handled, and start from it."""
        call = Operations.follow_feed.define(self, cursor=cursor, start=start, kind=kind, user_id=user_id, limit=limit)
        return follow(self._settings, call)


class Client(SyncRunner, Helpers):
    """Blocks on each call. Threads may share one."""


class AsyncClient(AsyncRunner, Helpers):
    """The same methods as Client, for asyncio."""
