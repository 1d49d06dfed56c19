import json
import re
import uuid
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypedDict, TypeVar
from urllib.parse import quote

import httpx

T = TypeVar("T")

DEFAULT_TIMEOUT = 60.0
DEFAULT_MAX_RETRIES = 6
"""Their pauses add up to between 8 and 16 seconds, which outlasts a restart."""

_KEY = re.compile(r"[!-~]([ -~]{0,253}[!-~])?")
_TOKEN = re.compile(r"[!-~]+")


@dataclass(frozen=True)
class TokenSource:
    """How a conversation supplies tokens. What `for_call` returns is run before each attempt of one call."""

    for_call: Callable[[], Callable[[], Generator[Any, Any, str]]]


Token = str | Callable[[], str] | TokenSource | None


class Options(TypedDict, total=False):
    headers: Mapping[str, str]
    timeout: float
    """Seconds without progress before an attempt is given up."""
    max_retries: int


class Page(TypedDict, Generic[T]):
    items: list[T]
    nextCursor: str | None


@dataclass(frozen=True)
class Settings:
    base_url: str
    token: Token = field(repr=False)
    options: Options = field(repr=False)


@dataclass(frozen=True)
class Call(Generic[T]):
    """One operation with its arguments. `T` is its reply."""

    method: str
    route: str
    options: Options
    path: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str | float | Sequence[str] | None] = field(default_factory=dict)
    body: object = None
    media_type: str | None = None
    key: str | None = None
    takes_key: bool = False


def or_random(key: str | None) -> str:
    """Makes a retry safe where no money moves. Where it does, a key made here would be lost with the process."""
    return str(uuid.uuid4()) if key is None else key


def _segment(name: str, value: str) -> str:
    # An id often comes from a model. Escaping leaves dots alone, and a URL would resolve them to another route.
    if not isinstance(value, str) or value in ("", ".", ".."):
        raise ValueError(f"The path's {name} must be an id, but is {value!r}.")
    return quote(value, safe="")


def content_of(call: Call[T]) -> bytes | None:
    if call.body is None or isinstance(call.body, bytes):
        return call.body
    return json.dumps(call.body, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()


def _headers(settings: Settings, call: Call[T], token: str | None) -> httpx.Headers:
    headers = httpx.Headers(settings.options.get("headers"))
    if token is not None:
        # A key read from a file ends in a line break. The error that httpx raises would print the credential.
        if not _TOKEN.fullmatch(token.strip()):
            raise ValueError("The token is empty or malformed.")
        headers["authorization"] = f"Bearer {token.strip()}"
    if call.body is not None:
        headers["content-type"] = call.media_type or "application/json"
    if "headers" in call.options:
        headers.update(call.options["headers"])
    if call.takes_key:
        if not isinstance(call.key, str) or not _KEY.fullmatch(call.key):
            raise ValueError("idempotency_key must be 1 to 255 printable ASCII characters, the same on every try.")
        headers["idempotency-key"] = call.key
    return headers


def request_of(settings: Settings, call: Call[T], content: bytes | None, token: str | None) -> httpx.Request:
    """Built apart from the connection pool, whose cookies would pass from one user's calls to another's."""
    path = call.route.format_map({name: _segment(name, value) for name, value in call.path.items()})
    timeout = (settings.options | call.options).get("timeout", DEFAULT_TIMEOUT)
    return httpx.Request(
        call.method,
        settings.base_url + path,
        params={name: value for name, value in call.query.items() if value is not None} or None,
        headers=_headers(settings, call, token),
        content=content,
        extensions={"timeout": httpx.Timeout(timeout).as_dict()},
    )
