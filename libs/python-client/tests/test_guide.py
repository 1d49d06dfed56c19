import json
import os
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

ROOT = Path(__file__).parents[3]
GUIDE = ROOT / "docs" / "integration.md"


def test_the_integration_guide_leads_to_one_confirmed_payment(service, tmp_path):
    # The fixture stands in for the steps before this heading.
    _, steps = GUIDE.read_text(encoding="utf-8").split("## Register a merchant")
    script = "".join(re.findall(r"```sh\n(.*?)```", steps, re.DOTALL))
    (tmp_path / "keys.json").write_text(json.dumps({"keys": service.keys}))
    env = {"PATH": os.environ["PATH"], "URL": service.url}

    output = subprocess.check_output(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=env, encoding="utf-8"
    )

    assert '"status": "needs_confirmation"' in output
    assert re.search(r"/approve/pay_\w+#session=", output)
    assert output.endswith('"executed"\n[19900]\n')


@pytest.mark.parametrize("page", ["docs/clients.md", "libs/python-client/README.md"])
@pytest.mark.parametrize(
    ("first", "words", "status"), [("你好", "付9元", "executed"), ("付9元", "算了，不要了", "needs_confirmation")]
)
def test_the_first_snippet_follows_a_later_turn(service, page, first, words, status):
    user = service.new_regular()
    conversation = service.orchestrator.conversation({"userId": user.id, "agentId": "assistant", "purpose": "shopping"})
    conversation.record(first)
    given: dict[str, Any] = {
        "base_url": service.url,
        "orchestrator_key": service.keys["orchestrator"],
        "user_id": user.id,
        "stored_task_id": conversation.task_id,
        "message": SimpleNamespace(id="m2", text=words),
        "last_reply": "还有别的吗？",
        "tool_call_id": "call_1",
    }

    exec(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[0], given)

    assert (given["payment"]["status"], given["stored_task_id"]) == (status, conversation.task_id)
