// Lets `npm test` and `npm run demo` work on a fresh clone, and after a pull that changed the dependencies.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {});
const installed = packagesIn('node_modules/.package-lock.json');
const isMissing = ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn('package-lock.json')).some(isMissing)) {
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes about two minutes.');
  execSync('npm ci --include=dev --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
