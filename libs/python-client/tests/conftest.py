import asyncio
import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, cast

import httpx
import pytest

from countersign import AsyncClient, Client, Conversation
from deployment import Deployment, User, deploy

Fault = Callable[[httpx.Request, Callable[[], httpx.Response]], httpx.Response]


class Network:
    """Carries requests to the real service. Each fault in `faults` takes over one request."""

    def __init__(self, wire: httpx.HTTPTransport) -> None:
        self.wire = wire
        self.faults: list[Fault] = []
        self.requests: list[httpx.Request] = []
        self.recorded: list[dict[str, str]] = []
        """The turns that the service has recorded as new."""

    @property
    def said(self) -> list[str]:
        return [turn["utterance"] for turn in self.recorded]

    def __call__(self, request: httpx.Request) -> httpx.Response:
        def forward() -> httpx.Response:
            response = self.wire.handle_request(request)
            is_new = response.is_success and "idempotent-replayed" not in response.headers
            if is_new and request.url.path.endswith("/utterances"):
                self.recorded.append(json.loads(request.content))
            return httpx.Response(response.status_code, headers=response.headers, content=response.read())

        self.requests.append(request)
        return self.faults.pop(0)(request, forward) if self.faults else forward()


class Blocking:
    """Lets one test drive AsyncClient as it drives Client."""

    def __init__(self, target: Any, loop: asyncio.Runner) -> None:
        self._target, self._loop = target, loop

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target, name)
        return value if value is None or isinstance(value, str) else Blocking(value, self._loop)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self._target(*args, **kwargs)
        if isinstance(result, Conversation):
            return Blocking(result, self._loop)
        return self._items(result) if inspect.isasyncgen(result) else self._loop.run(result)

    def _items(self, items: Any) -> Iterator[Any]:
        async def step() -> Any:
            return await anext(items, None)

        return iter(lambda: self._loop.run(step()), None)


@pytest.fixture(scope="session")
def service() -> Iterator[Deployment]:
    with deploy(WEBHOOK_PRIVATE_NETWORKS="127.0.0.1/32") as deployment:
        yield deployment


@pytest.fixture
def user(service: Deployment) -> User:
    return service.new_user()


@pytest.fixture(scope="session")
def wire() -> Iterator[httpx.HTTPTransport]:
    with httpx.HTTPTransport() as transport:
        yield transport


@pytest.fixture
def network(wire: httpx.HTTPTransport) -> Network:
    return Network(wire)


@pytest.fixture
def pauses(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """Records each pause in place of taking it."""
    asked: list[float] = []

    async def sleep(seconds: float) -> None:
        asked.append(seconds)

    monkeypatch.setattr("countersign._runners.time", type("Time", (), {"sleep": asked.append}))
    monkeypatch.setattr("countersign._runners.asyncio", type("Asyncio", (), {"sleep": sleep}))
    return asked


@pytest.fixture(params=["sync", "async"])
def connect(request: pytest.FixtureRequest, service: Deployment, network: Network) -> Iterator[Callable[..., Client]]:
    """Makes a client of either kind for a role or a token, behind `network`."""
    with ExitStack() as stack:
        loop = stack.enter_context(asyncio.Runner())

        def make(who: str, **options: Any) -> Client:
            token, transport = service.keys.get(who, who), httpx.MockTransport(network)
            if request.param == "sync":
                return Client(service.url, token, http=httpx.Client(transport=transport), **options)
            client = AsyncClient(service.url, token, http=httpx.AsyncClient(transport=transport), **options)
            return cast(Client, Blocking(client, loop))

        yield make
