"""The client's logic, free of I/O so that it is written once.

A flow is a generator. It yields a request to have it sent, `Pause` to sleep and `Emit` to hand an item to the caller.
The two runners do these things, one blocking and one not.
"""

import logging
import random
import time
from collections.abc import Callable, Collection, Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import httpx

from ._reply import Reply, reply_of
from ._request import (
    DEFAULT_MAX_RETRIES,
    DEFAULT_TIMEOUT,
    Call,
    Options,
    Page,
    Settings,
    Token,
    TokenSource,
    content_of,
    request_of,
)
from .errors import ApiConnectionError, ApiError, ConversationError, WaitTimeoutError
from .generated.models import FeedItem, FeedItems

T = TypeVar("T")
Subject = TypeVar("Subject", bound=Mapping[str, Any])

FIRST_BACKOFF = 0.25
MAX_BACKOFF = 8.0
MAX_RETRY_AFTER = 30.0
"""Told to wait any longer, the client hands the choice to its caller."""
PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
TURNED_AWAY = "rate_limited"
"""With this the service turns a request away before any handler has seen it."""
SHUT_OUT_STATUSES = frozenset({401, 403, 429})
"""These answer before the idempotency key is looked up, so they say nothing of an earlier attempt."""
FIRST_POLL = 0.1
MAX_POLL = 2.0
LONG_POLL = 25
"""Under the minute after which many proxies cut an idle request."""

logger = logging.getLogger("countersign")


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Emit(Generic[T]):
    item: T


Flow = Generator[httpx.Request | Pause, Any, T]
Stream = Generator[httpx.Request | Pause | Emit[T], Any, None]
Failure = ApiError | ApiConnectionError


def is_passing(error: Failure) -> bool:
    """Whether the same request could succeed later."""
    return isinstance(error, ApiConnectionError) or error.status in PASSING_STATUSES


def backoff(error: Failure, failures: int) -> float:
    """Never less than the server asked for, and spread so that clients which failed together return apart."""
    ceiling = min(FIRST_BACKOFF * 2.0 ** min(failures - 1, 30), MAX_BACKOFF)
    asked = error.retry_after if isinstance(error, ApiError) else None
    return (asked or 0) + random.uniform(ceiling / 2, ceiling)


def _may_retry(error: Failure, is_repeatable: bool) -> bool:
    if isinstance(error, ApiConnectionError):
        return is_repeatable
    is_soon = (error.retry_after or 0) <= MAX_RETRY_AFTER
    return is_passing(error) and is_soon and (is_repeatable or error.code == TURNED_AWAY)


def _attempt(request: httpx.Request) -> Flow[Reply[Any]]:
    outcome: httpx.Response | httpx.RequestError = yield request
    if isinstance(outcome, httpx.RequestError):
        what = "did not answer in time" if isinstance(outcome, httpx.TimeoutException) else "could not be reached"
        raise ApiConnectionError(f"Countersign {what}.") from outcome
    return reply_of(outcome)


def _still_in_doubt(refusal: ApiError | ConversationError) -> ApiConnectionError:
    """Raised as it is, the refusal would pass for a payment that was not made."""
    error = ApiConnectionError(f"An earlier attempt may have taken effect, and the retry was refused: {refusal}")
    error.idempotency_key = refusal.idempotency_key
    return error


def _tokens_for_call(token: Token) -> Callable[[], Flow[str | None]]:
    if isinstance(token, TokenSource):
        return token.for_call()

    def given() -> Flow[str | None]:
        yield from ()
        return token() if callable(token) else token

    return given


def exchange(settings: Settings, call: Call[T]) -> Flow[Reply[T]]:
    """Every attempt sends the same bytes under the same idempotency key."""
    max_retries = (settings.options | call.options).get("max_retries", DEFAULT_MAX_RETRIES)
    content = content_of(call)
    failures, in_doubt = 0, False
    next_token = _tokens_for_call(settings.token)
    while True:
        try:
            token = yield from next_token()
            return (yield from _attempt(request_of(settings, call, content, token)))
        except ConversationError as error:
            error.idempotency_key = call.key
            if in_doubt:
                raise _still_in_doubt(error) from error
            raise
        except (ApiError, ApiConnectionError) as error:
            error.idempotency_key = call.key
            failures += 1
            if failures > max_retries or not _may_retry(error, call.method == "GET" or call.takes_key):
                if in_doubt and isinstance(error, ApiError) and error.status in SHUT_OUT_STATUSES:
                    raise _still_in_doubt(error) from error
                raise
            in_doubt |= call.takes_key and (isinstance(error, ApiConnectionError) or error.status >= 500)
            yield Pause(backoff(error, failures))


def fetch(settings: Settings, call: Call[T]) -> Flow[T]:
    return (yield from exchange(settings, call)).data


def paginate(settings: Settings, call: Call[Page[T]]) -> Stream[T]:
    while True:
        page = yield from fetch(settings, call)
        for item in page["items"]:
            yield Emit(item)
        if page["nextCursor"] is None:
            return
        call = replace(call, query={**call.query, "cursor": page["nextCursor"]})


def _once(timeout: float) -> Options:
    return {"max_retries": 0, "timeout": timeout}


def wait(settings: Settings, call: Call[Subject], while_in: Collection[str], timeout: float) -> Flow[Subject]:
    """Polls until the status has moved on. An outage does not end the wait: only the deadline does."""
    deadline = time.monotonic() + timeout
    longest = settings.options.get("timeout", DEFAULT_TIMEOUT)
    last: Subject | None = None
    failures, interval = 0, FIRST_POLL
    while True:
        # Even a wait of no time gets one fair look.
        patience = min(longest, max(deadline - time.monotonic(), MAX_POLL))
        cause: Failure | None = None
        try:
            last = yield from fetch(settings, replace(call, options=_once(patience)))
            if last["status"] not in while_in:
                return last
            failures, delay, interval = 0, interval, min(interval * 1.5, MAX_POLL)
        except (ApiError, ApiConnectionError) as error:
            if not is_passing(error):
                raise
            failures += 1
            cause, delay = error, backoff(error, failures)
        left = deadline - time.monotonic()
        if left > 0:
            yield Pause(min(delay, left))
        # The last look is at the deadline, unless that would be sooner than a failing service allows.
        if left <= 0 or (cause is not None and delay >= left):
            raise WaitTimeoutError(f"There was no decision within {timeout} s.", last) from cause


def follow(settings: Settings, call: Call[FeedItems]) -> Stream[FeedItem]:
    cursor, failures = call.query["cursor"], 0
    while True:
        # The first read does not wait. Were it cut off, a second "now" would skip what happened in between.
        query = {**call.query, "cursor": cursor, "waitSeconds": 0 if cursor is None else LONG_POLL}
        try:
            page = yield from fetch(settings, replace(call, query=query, options=_once(LONG_POLL + 15)))
        except (ApiError, ApiConnectionError) as error:
            if not is_passing(error):
                raise
            failures += 1
            logger.warning("Following the feed failed, and will go on: %s", error)
            yield Pause(backoff(error, failures))
            continue
        for item in page["items"]:
            yield Emit(item)
        cursor, failures = page["nextCursor"], 0
