"""What the client costs its caller: CPU for each call beside bare httpx, in interleaved rounds.

PYTHONPATH=tests python bench/overhead.py [CALLS] [ROUNDS]
"""

import asyncio
import inspect
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import httpx

from countersign import AsyncClient, Client
from deployment import Deployment, deploy


async def microseconds_per_call(call: Callable[[], Any], calls: int) -> float:
    before = time.process_time()
    for _ in range(calls):
        if inspect.isawaitable(result := call()):
            await result
    return (time.process_time() - before) / calls * 1e6


async def compare(service: Deployment, calls: int = 1000, rounds: int = 5) -> None:
    # One payment, replayed: the caller does the same work as for a new one, and no limit is reached.
    order, token, url = service.new_user().order(), service.keys["orchestrator"], f"{service.url}/v1/payments"
    headers = {"authorization": f"Bearer {token}", "idempotency-key": "k"}
    with httpx.Client() as http, Client(service.url, token) as client:
        async with httpx.AsyncClient() as async_http, AsyncClient(service.url, token) as async_client:

            async def post() -> Any:
                return (await async_http.post(url, json=order, headers=headers)).raise_for_status().json()

            contenders: dict[str, Callable[[], Any]] = {
                "httpx.Client": lambda: http.post(url, json=order, headers=headers).raise_for_status().json(),
                "Client": lambda: client.propose_payment(order, idempotency_key="k"),
                "httpx.AsyncClient": post,
                "AsyncClient": lambda: async_client.propose_payment(order, idempotency_key="k"),
            }
            costs: dict[str, list[float]] = {name: [] for name in contenders}
            # The first round warms up.
            for _ in range(rounds + 1):
                for name, call in contenders.items():
                    costs[name].append(await microseconds_per_call(call, calls))
    for name, measured in costs.items():
        print(f"{name:18}{statistics.median(measured[1:]):6.0f} µs of CPU a call")


if __name__ == "__main__":
    with deploy() as deployment:
        asyncio.run(compare(deployment, *map(int, sys.argv[1:])))
