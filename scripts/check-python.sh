#!/usr/bin/env bash
# Installs the Python client's tools, and runs its checks against the built service. With --lock, it pins them anew.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/python-tools.sh
source scripts/python-tools.sh
cd libs/python-client

export VIRTUAL_ENV="$tools/python" PATH="$tools/python/bin:$PATH"
[ -x "$VIRTUAL_ENV/bin/python" ] || uv venv --quiet --python python3 "$VIRTUAL_ENV"

if [ "${1:-}" = --lock ]; then
  uv pip compile --quiet pyproject.toml --group dev --universal --python-version 3.11 --upgrade \
    --no-header --no-annotate --output-file requirements-dev.txt
  exit
fi
uv pip install --quiet --requirements requirements-dev.txt --editable .

ruff check --quiet
ruff format --quiet --check
mypy
pytest --quiet "$@"
