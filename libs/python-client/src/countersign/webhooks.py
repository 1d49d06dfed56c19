from collections.abc import Iterable
from typing import Literal, Protocol, TypedDict

import standardwebhooks

from .errors import WebhookVerificationError
from .generated.models import Notice, NoticeKind


class NoticeEvent(TypedDict):
    type: NoticeKind
    timestamp: str
    data: Notice


class Ping(TypedDict):
    id: str
    webhookId: str


class PingEvent(TypedDict):
    type: Literal["ping"]
    timestamp: str
    data: Ping


class ReceivedHeaders(Protocol):
    """A dict, or the headers of any web framework."""

    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_webhook(secret: str, body: bytes | str, headers: ReceivedHeaders) -> NoticeEvent | PingEvent:
    """Takes the body exactly as it arrived. A delivery can come twice, so drop repeats by `data["id"]`."""
    if not secret:
        raise ValueError("The webhook's secret is missing.")
    if not isinstance(body, bytes | str):
        raise TypeError("The signature covers the raw body. Pass its text or bytes, before any JSON parser.")
    verifier = standardwebhooks.Webhook(secret.strip())
    try:
        event: NoticeEvent | PingEvent = verifier.verify(body, dict(headers.items()))
    except (standardwebhooks.WebhookVerificationError, ValueError) as error:
        raise WebhookVerificationError(str(error)) from error
    return event
