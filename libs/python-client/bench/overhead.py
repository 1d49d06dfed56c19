"""What the client costs its caller: CPU for each call beside bare httpx, in interleaved rounds.

PYTHONPATH=tests python bench/overhead.py [CALLS] [ROUNDS]
"""

import asyncio
import inspect
import statistics
import sys
import time
from collections.abc import Callable
from operator import methodcaller
from typing import Any

import httpx

from countersign import AsyncClient, Client
from countersign.models import DataRead
from deployment import Deployment, deploy

STEPS: DataRead = {"fields": ["health.vitals.steps"], "reason": "To see whether you have moved enough"}


async def microseconds_per_call(call: Callable[[], Any], calls: int) -> float:
    before = time.process_time()
    for _ in range(calls):
        if inspect.isawaitable(result := call()):
            await result
    return (time.process_time() - before) / calls * 1e6


def consenting_task(service: Deployment) -> str:
    """The token of a task whose user has let it read their steps."""
    user = service.new_user()
    service.admin.save_agent("coach", {"name": "Coach", "roles": ["health_assistant"]})
    token = service.orchestrator.open_task({"userId": user.id, "agentId": "coach", "purpose": "fitness_coaching"})[
        "token"
    ]
    asked = service.orchestrator.with_token(token).read_data(STEPS)
    user.client.approve_consent_request(asked["requestId"], {"fields": STEPS["fields"]})
    return token


async def compare(
    work: str,
    url: str,
    path: str,
    token: str,
    body: object,
    call: Callable[[Any], Any],
    calls: int = 300,
    rounds: int = 5,
) -> None:
    headers = {"authorization": f"Bearer {token}", "idempotency-key": "k"}
    with httpx.Client() as http, Client(url, token) as client:
        async with httpx.AsyncClient() as async_http, AsyncClient(url, token) as async_client:

            async def post() -> Any:
                return (await async_http.post(url + path, json=body, headers=headers)).raise_for_status().json()

            contenders: dict[str, Callable[[], Any]] = {
                "httpx.Client": lambda: http.post(url + path, json=body, headers=headers).raise_for_status().json(),
                "Client": lambda: call(client),
                "httpx.AsyncClient": post,
                "AsyncClient": lambda: call(async_client),
            }
            costs: dict[str, list[float]] = {name: [] for name in contenders}
            # The first round warms up.
            for _ in range(rounds + 1):
                for name, contender in contenders.items():
                    costs[name].append(await microseconds_per_call(contender, calls))
    for name, measured in costs.items():
        print(f"{work:20}{name:18}{statistics.median(measured[1:]):6.0f} µs of CPU a call")


async def main(service: Deployment, *size: int) -> None:
    # One payment, replayed: the caller does the same work as for a new one, and no limit is reached.
    order, key = service.new_user().order(), service.keys["orchestrator"]
    pay = methodcaller("propose_payment", order, idempotency_key="k")
    await compare("A payment", service.url, "/v1/payments", key, order, pay, *size)
    token = consenting_task(service)
    for days in (7, 70):
        body = {**STEPS, "days": days}
        read = methodcaller("read_data", body)
        await compare(f"A read of {days} days", service.url, "/v1/data/reads", token, body, read, *size)


if __name__ == "__main__":
    with deploy() as deployment:
        asyncio.run(main(deployment, *map(int, sys.argv[1:])))
