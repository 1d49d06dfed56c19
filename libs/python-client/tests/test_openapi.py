"""Holds the service to its own OpenAPI document, with Schemathesis. SEED, EXAMPLES and PHASES make a longer run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx

from deployment import deploy

# The service must never call out. With these left out and no provider configured, nothing can give it an address.
CALLS_OUT = ["createWebhook", "changeWebhook", "fetchStatement"]
# A schema cannot say which fields go together, or which cursors exist, so a request that fits one may be refused.
NOT_CHECKED = "positive_data_acceptance"
# Its own list of refusals lacks 413.
CONFIG = """
warnings = false
checks.negative_data_rejection.expected-statuses = ["4xx", "503"]
"""


def test_no_request_gets_a_5xx_or_a_reply_that_the_document_does_not_describe(tmp_path):
    with deploy() as service:
        document = httpx.get(f"{service.url}/openapi.json").json()
        operations = [operation for methods in document["paths"].values() for operation in methods.values()]
        assert {operation["operationId"] for operation in operations if takes_url(document, operation)} <= {*CALLS_OUT}

        seed, succeeded = os.environ.get("SEED", "1"), tmp_path / "succeeded"
        arguments = [
            f"--seed={seed}",
            f"--max-examples={os.environ.get('EXAMPLES', '3')}",
            f"--phases={os.environ.get('PHASES', 'fuzzing')}",
            *("--checks=all", f"--exclude-checks={NOT_CHECKED}"),
            *(f"--exclude-operation-id={name}" for name in CALLS_OUT),
            *("--max-redirects=0", "--no-shrink", "--generation-database=none", "--suppress-health-check=all"),
        ]
        env = {
            "PYTHONPATH": str(Path(__file__).parent),
            "SCHEMATHESIS_HOOKS": "openapi_hooks",
            "COUNTERSIGN_URL": service.url,
            "COUNTERSIGN_KEYS": json.dumps(service.keys),
            "SEED": seed,
            "SUCCEEDED_FILE": str(succeeded),
        }
        (tmp_path / "schemathesis.toml").write_text(CONFIG)
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json", *arguments]
        assert subprocess.run(command, env=env, cwd=tmp_path).returncode == 0
        assert service.admin.list_webhooks()["items"] == []

    # With wrong credentials every reply would be a well-formed 401, and the run would prove nothing.
    reached = len(set(succeeded.read_text().splitlines()))
    print(f"{reached} of {len(operations)} operations succeeded at least once")
    assert reached > len(operations) * 0.4


def takes_url(document, operation):
    reference = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    fields = document["components"]["schemas"].get(reference.get("$ref", "").split("/")[-1], {}).get("properties", {})
    return any(name.lower().endswith(("url", "uri")) for name in fields)
