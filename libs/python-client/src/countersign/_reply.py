import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Generic, TypeVar

import httpx

from . import errors

T = TypeVar("T")

_BY_STATUS: dict[int, type[errors.ApiError]] = {
    400: errors.InvalidRequestError,
    401: errors.AuthenticationError,
    403: errors.PermissionDeniedError,
    404: errors.NotFoundError,
    409: errors.ConflictError,
    412: errors.ConflictError,
    413: errors.InvalidRequestError,
    415: errors.InvalidRequestError,
    422: errors.InvalidRequestError,
    429: errors.RateLimitError,
}


@dataclass(frozen=True)
class Reply(Generic[T]):
    data: T
    status: int
    headers: httpx.Headers

    @property
    def replayed(self) -> bool:
        """An earlier request with the same idempotency key did the work."""
        return bool(self.headers.get("idempotent-replayed") == "true")


def _retry_after(response: httpx.Response) -> float | None:
    """The header holds either seconds or a date."""
    text = response.headers.get("retry-after", "")
    try:
        return float(text) if text.isdecimal() else max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    except ValueError:
        return None


def _error(response: httpx.Response, body: object = None) -> errors.ApiError:
    """`body` may be anything, since a proxy can answer in the service's place."""
    status = response.status_code
    if not (isinstance(body, dict) and isinstance(body.get("code"), str) and isinstance(body.get("detail"), str)):
        detail = f"The server answered {status}, and not as Countersign does. Check the base URL and any proxy."
        body = {"type": "about:blank", "title": response.reason_phrase, "code": "unexpected_reply", "detail": detail}
    kind = _BY_STATUS.get(status, errors.ServerError if status >= 500 else errors.ApiError)
    return kind({**body, "status": status}, _retry_after(response))


def _decoded(response: httpx.Response) -> Any:
    media_type = response.headers.get("content-type", "").partition(";")[0].strip()
    if response.status_code == 204:
        return None
    if media_type.endswith(("/json", "+json")):
        try:
            return response.json()
        except ValueError:
            raise _error(response) from None
    # No operation answers with a page. This is a proxy's sign-in form, or the wrong address.
    if media_type == "text/html":
        raise _error(response)
    return response.text if media_type.startswith("text/") else response.content


def reply_of(response: httpx.Response) -> Reply[Any]:
    data = _decoded(response)
    if not response.is_success:
        raise _error(response, data)
    return Reply(data, response.status_code, response.headers)
