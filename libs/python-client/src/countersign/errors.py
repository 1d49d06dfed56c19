"""What the client raises. A wrong argument is a plain ValueError."""

from collections.abc import Mapping
from typing import Any


class CountersignError(Exception):
    idempotency_key: str | None = None
    """The key of the failed call. Sending the same request with it again never does the work twice."""


class ApiConnectionError(CountersignError):
    """No whole reply arrived, so the request may or may not have taken effect."""


class WaitTimeoutError(CountersignError):
    """There is no decision yet. Nothing was cancelled, so it may still come."""

    def __init__(self, message: str, last: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.last = last


class ConversationError(CountersignError):
    """A conversation held the call back: a turn is unrecorded, or its task is over or is another user's."""


class WebhookVerificationError(CountersignError):
    """The delivery is not Countersign's, was changed, or is over five minutes old."""


class ApiError(CountersignError):
    """The service said no. A payment that the rules refuse is not one of these: it comes back as `rejected`."""

    def __init__(self, problem: Mapping[str, Any], retry_after: float | None = None) -> None:
        # Passed on whole, so that the error survives pickling by a task queue.
        super().__init__(problem, retry_after)
        self.problem = problem
        self.status: int = problem["status"]
        self.code: str = problem["code"]
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.status} {self.code}: {self.problem['detail']}"


class InvalidRequestError(ApiError):
    pass


class AuthenticationError(ApiError):
    pass


class PermissionDeniedError(ApiError):
    pass


class NotFoundError(ApiError):
    pass


class ConflictError(ApiError):
    pass


class RateLimitError(ApiError):
    pass


class ServerError(ApiError):
    """As with an ApiConnectionError, the request may or may not have taken effect."""
