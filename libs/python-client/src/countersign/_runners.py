"""The only code that does I/O: it carries out what a flow asks for."""

import asyncio
import copy
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import closing
from dataclasses import replace
from typing import Any, Self, TypeVar, Unpack

import httpx

from ._flows import Emit, Flow, Pause, Stream
from ._request import Options, Settings, Token

T = TypeVar("T")


class Configured:
    def __init__(self, base_url: str, token: Token, options: Options, *, owns_pool: bool) -> None:
        if not isinstance(base_url, str) or not base_url.lower().startswith(("http://", "https://")):
            raise ValueError("base_url must start with http(s)://.")
        self._settings = Settings(base_url.removesuffix("/"), token, options)
        self._owns_pool = owns_pool

    def with_token(self, token: Token) -> Self:
        """The same connections under another credential. Closing it leaves them open."""
        other = copy.copy(self)
        other._settings = replace(self._settings, token=token)
        other._owns_pool = False
        return other


class SyncRunner(Configured):
    def __init__(
        self, base_url: str, token: Token = None, *, http: httpx.Client | None = None, **options: Unpack[Options]
    ) -> None:
        super().__init__(base_url, token, options, owns_pool=http is None)
        self._http = http or httpx.Client()

    def _perform(self, step: httpx.Request | Pause) -> httpx.Response | httpx.RequestError | None:
        if isinstance(step, Pause):
            time.sleep(step.seconds)
            return None
        try:
            # A redirect would turn a POST into a GET, or carry a body to another host.
            return self._http.send(step, follow_redirects=False)
        except httpx.RequestError as error:
            return error

    def _run(self, flow: Flow[T]) -> T:
        outcome: Any = None
        with closing(flow):
            while True:
                try:
                    step = flow.send(outcome)
                except StopIteration as end:
                    result: T = end.value
                    return result
                outcome = self._perform(step)

    def _iterate(self, stream: Stream[T]) -> Generator[T, None, None]:
        while (emitted := self._run(_until_emit(stream))) is not None:
            yield emitted.item

    def close(self) -> None:
        if self._owns_pool:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncRunner(Configured):
    def __init__(
        self, base_url: str, token: Token = None, *, http: httpx.AsyncClient | None = None, **options: Unpack[Options]
    ) -> None:
        super().__init__(base_url, token, options, owns_pool=http is None)
        self._http = http or httpx.AsyncClient()

    async def _perform(self, step: httpx.Request | Pause) -> httpx.Response | httpx.RequestError | None:
        if isinstance(step, Pause):
            await asyncio.sleep(step.seconds)
            return None
        try:
            return await self._http.send(step, follow_redirects=False)
        except httpx.RequestError as error:
            return error

    async def _run(self, flow: Flow[T]) -> T:
        outcome: Any = None
        # Closing lets a cancelled flow give up its place in a conversation's queue.
        with closing(flow):
            while True:
                try:
                    step = flow.send(outcome)
                except StopIteration as end:
                    result: T = end.value
                    return result
                outcome = await self._perform(step)

    async def _iterate(self, stream: Stream[T]) -> AsyncGenerator[T, None]:
        while (emitted := await self._run(_until_emit(stream))) is not None:
            yield emitted.item

    async def aclose(self) -> None:
        if self._owns_pool:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _until_emit(stream: Stream[T]) -> Flow[Emit[T] | None]:
    """The part of a stream that leads to its next item."""
    outcome: Any = None
    try:
        while not isinstance(step := stream.send(outcome), Emit):
            outcome = yield step
    except StopIteration:
        return None
    return step
