# shellcheck shell=bash
# To be sourced. It puts uv on the path, from outside the checkout, where no linter walks through it.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/countersign-tools"
[ -x "$tools/uv/bin/uv" ] || python3 -m pip install --quiet --root-user-action ignore --target "$tools/uv" uv==0.14.0
export PATH="$tools/uv/bin:$PATH"
