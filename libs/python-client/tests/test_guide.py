import json
import os
import re
import subprocess
from pathlib import Path

GUIDE = Path(__file__).parents[3] / "docs" / "integration.md"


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
