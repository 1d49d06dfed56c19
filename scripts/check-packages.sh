#!/usr/bin/env bash
# Installs the service and both clients outside the checkout, as a user would, and runs them. Build first.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
# shellcheck source=scripts/python-tools.sh
source scripts/python-tools.sh

work=$(mktemp -d)
demo=
trap '[ -z "$demo" ] || { kill "$demo" && wait "$demo"; } || true; rm -rf "$work"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true npm_config_loglevel=error

# SQLite's installer takes a local binary before it downloads or compiles one.
sqlite=$(node -p "const { version } = require('better-sqlite3/package.json');
  \`better-sqlite3-v\${version}-node-v\${process.versions.modules}-\${process.platform}-\${process.arch}\`")
tar -czf "$work/$sqlite.tar.gz" -C node_modules/better-sqlite3 build/Release/better_sqlite3.node
export npm_config_better_sqlite3_local_prebuilds=$work

echo "From a git URL, and from npm pack"
# A repository of the files as they are now, committed or not.
git init --quiet --bare "$work/repository"
snapshot() { git --git-dir "$work/repository" --work-tree . -c user.name=check -c user.email=check@localhost "$@"; }
snapshot add --all
snapshot commit --quiet --message Snapshot
mkdir "$work"/{service,packed,typescript}
(cd "$work/service" && echo '{}' > package.json && npm install "git+file://$work/repository" > /dev/null)
installed=$work/service/node_modules/countersign
# The same bytes run the same, so one demo stands for both.
tar -xzf "$work/$(npm pack --ignore-scripts --pack-destination "$work")" -C "$work/packed"
diff --recursive --brief --exclude node_modules "$work/packed/package" "$installed"
node scripts/check-imports.js "$installed"

(cd "$work/service" && exec node_modules/.bin/countersign demo --stay > "$work/demo.log") &
demo=$!

(cd libs/client && npm pack --pack-destination "$work" > /dev/null)
uv build --quiet --out-dir "$work/wheel" libs/python-client
cd "$work/typescript"
echo '{"type": "module"}' > package.json
npm install "$work"/countersign-client-*.tgz > /dev/null
uv venv --quiet --python python3 "$work/python"
uv pip install --quiet --python "$work/python" "$work"/wheel/*.whl

until grep --quiet 'API reference' "$work/demo.log"; do
  kill -0 "$demo" 2> /dev/null || { cat "$work/demo.log" && exit 1; }
  sleep 0.2
done
url=$(grep --only-matching --max-count 1 'http://[a-z0-9.]*:[0-9]*' "$work/demo.log")

echo "The demo's pages, and the TypeScript client"
cat > use.ts << END
import { createClient } from '@countersign/client';
const { keys } = await createClient({ baseUrl: '$url' }).getPublicKeys();
if (keys.length === 0) throw new Error('No public key');
for (const page of ['/console', '/me', '/docs']) {
  const html = await (await fetch('$url' + page)).text();
  const script = /<script[^>]* src=["']([^"']+)/.exec(html)?.[1];
  if (!script || !(await fetch(new URL(script, '$url'))).ok) throw new Error(page + ' is not served whole');
}
END
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2022 use.ts
node use.js

echo "The wheel"
"$work/python/bin/python" - << END
from importlib.resources import files
from countersign import Client
assert files("countersign").joinpath("py.typed").is_file()
assert Client("$url").get_public_keys()["keys"]
END

kill "$demo"
wait "$demo"
demo=
