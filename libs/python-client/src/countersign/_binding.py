"""Decorators that make one definition a blocking method of Client and an awaitable one of AsyncClient."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import partial
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar, overload

from ._flows import Flow, Stream, exchange, fetch, paginate
from ._reply import Reply
from ._request import Call, Page
from ._runners import AsyncRunner, SyncRunner

P = ParamSpec("P")
T = TypeVar("T")
Plain = TypeVar("Plain")
Whole = TypeVar("Whole")
Items = TypeVar("Items")
Runner = TypeVar("Runner", covariant=True)
Later = Coroutine[Any, Any, T]


class Method(Generic[P, Plain, Whole]):
    def __init__(self, client: Any, define: Callable[..., Call[Any]]) -> None:
        self._client = client
        self._call = partial(define, client)
        self.__doc__ = define.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Plain:
        result: Plain = self._client._run(fetch(self._client._settings, self._call(*args, **kwargs)))
        return result

    def with_reply(self, *args: P.args, **kwargs: P.kwargs) -> Whole:
        """As the call itself, but with the reply's status and headers."""
        result: Whole = self._client._run(exchange(self._client._settings, self._call(*args, **kwargs)))
        return result


class ListMethod(Method[P, Plain, Whole], Generic[P, Plain, Whole, Items]):
    def all(self, *args: P.args, **kwargs: P.kwargs) -> Items:
        """Every item. A page is fetched when the one before it has been used up."""
        result: Items = self._client._iterate(paginate(self._client._settings, self._call(*args, **kwargs)))
        return result


class operation(Generic[P, T]):
    def __init__(self, define: Callable[Concatenate[Any, P], Call[T]]) -> None:
        self.define = define

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: SyncRunner, owner: type) -> Method[P, T, Reply[T]]: ...
    @overload
    def __get__(self, client: AsyncRunner, owner: type) -> Method[P, Later[T], Later[Reply[T]]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return self if client is None else Method(client, self.define)


class listing(Generic[P, T]):
    def __init__(self, define: Callable[Concatenate[Any, P], Call[Page[T]]]) -> None:
        self.define = define

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(
        self, client: SyncRunner, owner: type
    ) -> ListMethod[P, Page[T], Reply[Page[T]], Generator[T, None, None]]: ...
    @overload
    def __get__(
        self, client: AsyncRunner, owner: type
    ) -> ListMethod[P, Later[Page[T]], Later[Reply[Page[T]]], AsyncGenerator[T, None]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return self if client is None else ListMethod(client, self.define)


class HasAgent(Protocol[Runner]):
    """A conversation, whose flows block or are awaited as its client's are."""

    @property
    def agent(self) -> Runner: ...


class flow(Generic[P, T]):
    def __init__(self, define: Callable[Concatenate[Any, P], Flow[T]]) -> None:
        self.define = define

    @overload
    def __get__(self, client: SyncRunner | HasAgent[SyncRunner], owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: AsyncRunner | HasAgent[AsyncRunner], owner: type) -> Callable[P, Later[T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return lambda *args, **kwargs: client._run(self.define(client, *args, **kwargs))


class stream(Generic[P, T]):
    def __init__(self, define: Callable[Concatenate[Any, P], Stream[T]]) -> None:
        self.define = define

    @overload
    def __get__(self, client: SyncRunner, owner: type) -> Callable[P, Generator[T, None, None]]: ...
    @overload
    def __get__(self, client: AsyncRunner, owner: type) -> Callable[P, AsyncGenerator[T, None]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return lambda *args, **kwargs: client._iterate(self.define(client, *args, **kwargs))
