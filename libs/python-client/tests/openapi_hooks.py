"""Loaded by Schemathesis. Gives each request a credential of a role that may make it, and often a real id."""

import json
import os
import random
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import schemathesis

from countersign import Client, ConflictError, NotFoundError
from deployment import Deployment

URL, KEYS = os.environ["COUNTERSIGN_URL"], json.loads(os.environ["COUNTERSIGN_KEYS"])
service = Deployment(Client(URL), URL, KEYS)
chance = random.Random(os.environ["SEED"])
succeeded = Path(os.environ["SUCCEEDED_FILE"]).open("w", buffering=1)  # noqa: SIM115

REFERENCES = {"userId": "users", "agentId": "agents", "merchantId": "merchants", "taskId": "tasks"}
"""The fields that name something, and the path segment that it goes by."""


POLICY_KINDS = ("payments", "access")
PAYMENT_POLICY = service.admin.get_payment_policy()
ACCESS_POLICY = service.admin.get_access_policy()


def furnish() -> tuple[dict[str, str], dict[str, list[str]]]:
    """A new user with one of everything, so that what one operation ends or freezes does not starve the next."""
    for kind in POLICY_KINDS:
        with suppress(NotFoundError, ConflictError):
            service.admin.withdraw_policy(kind)
    service.admin.set_payment_policy(PAYMENT_POLICY)
    service.admin.set_access_policy({"nodes": ACCESS_POLICY["nodes"], "purposes": ACCESS_POLICY["purposes"]})
    service.admin.save_merchant(
        "video", {"name": "Video", "category": "digital", "trusted": True, "blocked": False, "irreversible": False}
    )
    service.admin.save_agent("assistant", {"name": "Assistant", "roles": ["health_assistant"]})
    service.admin.enable_agent("assistant")
    user = service.new_user()
    task = service.orchestrator.open_task(
        {"userId": user.id, "agentId": "assistant", "purpose": "fitness_coaching", "payments": True}
    )
    agent = service.orchestrator.with_token(task["token"])
    paid, waiting = (
        agent.propose_payment({"merchantId": "video", "amountMinor": fen, "currency": "CNY"}, idempotency_key=str(fen))
        for fen in (19900, 2900)
    )
    user.confirm(paid["id"])
    refund = agent.request_refund(paid["id"], {"amountMinor": 100, "reason": "不要了"}, idempotency_key="k")
    mandate = agent.propose_mandate(
        {
            "merchantIds": ["video"],
            "currency": "CNY",
            "maxPerPaymentMinor": 900,
            "budgetMinor": 900,
            "period": "month",
            "maxCount": 1,
            "expiresAt": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
        },
        idempotency_key="k",
    )
    read = agent.read_data({"fields": ["health.vitals.steps"], "reason": "To coach you"})
    tokens = {**KEYS, "user": service.app.open_session(user.id)["token"], "agent": task["token"]}
    return tokens, {
        "users": [user.id],
        "agents": ["assistant"],
        "merchants": ["video"],
        "payments": [paid["id"], waiting["id"]],
        "refunds": [refund["id"]],
        "mandates": [mandate["id"]],
        "tasks": [task["id"]],
        "traces": [task["traceId"]],
        "consent-requests": [read["requestId"]],
        "keys": [service.admin.issue_key({"role": "auditor", "name": "spare"})["id"]],
        "limits": ["CNY"],
    }


class World:
    def __init__(self) -> None:
        self.tokens, self.ids = furnish()
        self.changed_by: str | None = None


world = World()


def use_real_ids(case: Any) -> None:
    """Only in a case that is meant to be valid. In any other, the id may be the very fault."""
    segments = case.path.split("/")
    for collection, name in pairwise(segments):
        if name.startswith("{") and collection in world.ids:
            case.path_parameters[name[1:-1]] = chance.choice(world.ids[collection])
    for fields in (case.body, case.query):
        for name in fields.keys() & REFERENCES if isinstance(fields, dict) else ():
            fields[name] = world.ids[REFERENCES[name]][0]
    if isinstance(case.query, dict):
        case.query.pop("cursor", None)


@schemathesis.auth(refresh_interval=None)
class ByRole:
    def get(self, case: Any, _context: Any) -> str | None:
        global world
        if world.changed_by not in (None, case.operation.label):
            world = World()
        roles = case.operation.definition.raw.get("x-roles")
        return world.tokens[chance.choice(roles)] if roles else None

    def set(self, case: Any, data: str | None, _context: Any) -> None:
        if data is not None:
            case.headers["Authorization"] = f"Bearer {data}"


@schemathesis.hook
def before_call(_context: Any, case: Any, _kwargs: Any) -> None:
    if case.meta and case.meta.generation.mode.is_positive and chance.random() < 0.8:
        use_real_ids(case)
        if "Idempotency-Key" in case.headers:
            case.headers["Idempotency-Key"] = str(uuid.uuid4())
    # A long poll would hold the run up.
    if isinstance(case.query, dict) and str(case.query.get("waitSeconds")) in map(str, range(1, 51)):
        case.query["waitSeconds"] = 0


@schemathesis.hook
def after_call(_context: Any, case: Any, response: Any) -> None:
    if response.status_code < 300:
        print(case.operation.label, file=succeeded)
        if case.method != "GET":
            world.changed_by = case.operation.label
