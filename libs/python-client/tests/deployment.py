"""The built service in a process of its own, with a merchant, an agent and users to order."""

import json
import os
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from countersign import Client
from countersign.models import NewPayment, Payment

CLI = ["node", str(Path(__file__).parents[3] / "bin" / "countersign.js")]


@dataclass(frozen=True)
class User:
    id: str
    client: Client

    def order(self, yuan: int = 199) -> NewPayment:
        return {
            "userId": self.id,
            "agentId": "assistant",
            "merchantId": "video",
            "amountMinor": yuan * 100,
            "currency": "CNY",
            "utterance": f"付{yuan}元",
            "reference": str(uuid.uuid4()),
        }

    def confirm(self, payment_id: str) -> Payment:
        seen = self.client.get_payment(payment_id)
        return self.client.confirm_payment(
            payment_id,
            {"amountMinor": seen["amountMinor"], "currency": seen["currency"], "merchantId": seen["merchantId"]},
        )


class Deployment:
    def __init__(self, anyone: Client, url: str, keys: dict[str, str]) -> None:
        self.url, self.keys = url, keys
        self.admin, self.app, self.orchestrator, self.finance = (
            anyone.with_token(keys[role]) for role in ("admin", "app", "orchestrator", "finance")
        )

    def new_user(self) -> User:
        user_id = f"user-{uuid.uuid4()}"
        self.app.save_user(user_id, {"timeZone": "Asia/Shanghai", "currencies": ["CNY"], "paymentsEnabled": True})
        return User(user_id, self.app.with_token(self.app.open_session(user_id)["token"]))

    def new_regular(self) -> User:
        """One who has confirmed a first payment of ¥1 to `video`, so that small payments there go through alone."""
        user = self.new_user()
        user.confirm(self.orchestrator.propose_payment(user.order(1), idempotency_key="first")["id"])
        return user

    def charged(self, user: User) -> list[int]:
        """From the sandbox provider's own books."""
        return [charge["amountMinor"] for charge in self.finance.list_sandbox_charges.all(user_id=user.id)]


@contextmanager
def deploy(**settings: str) -> Iterator[Deployment]:
    # Only what is named here, so that a developer's own settings can never point it at a real store or provider.
    env = {"PATH": os.environ["PATH"], "LOG_LEVEL": "warn", **settings}
    with tempfile.TemporaryDirectory(prefix="countersign-") as folder:
        data = ["--data", str(Path(folder) / "data")]
        keys = json.loads(subprocess.check_output([*CLI, "init", *data, "--json"], env=env))["keys"]
        serve = [*CLI, "serve", *data, "--port", "0"]
        with subprocess.Popen(serve, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                ready = next((line for line in process.stdout or () if line.startswith("Listening on ")), None)
                if ready is None:
                    raise RuntimeError("The service exited before it was ready.")
                url = ready.split()[-1]
                with Client(url) as anyone:
                    deployment = Deployment(anyone, url, keys)
                    deployment.admin.save_merchant("video", {"name": "Video", "category": "digital", "trusted": True})
                    deployment.admin.save_agent("assistant", {"name": "Assistant", "roles": []})
                    yield deployment
            finally:
                process.kill()
