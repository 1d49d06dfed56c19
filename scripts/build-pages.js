// Builds apps/console into dist/pages with a gzip and a Brotli copy of each asset, unless nothing it is made of changed.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';

const SOURCES = ['apps/console', 'libs/client/src', 'libs/core/money/src'];
const STAMP = 'dist/pages/sources.sha256';
/** The highest quality takes thirty times as long, for files a tenth smaller. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 7 } };

async function filesIn(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

async function digestOfSources() {
  const files = (await Promise.all(SOURCES.filter(existsSync).map(filesIn))).flat();
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', 'scripts/build-pages.js', ...files.sort()]) {
    if (!/node_modules|\.tsbuildinfo$/.test(file)) hash.update(`${file}\0`).update(await readFile(file));
  }
  return hash.digest('hex');
}

async function compress(file) {
  const content = await readFile(file);
  await writeFile(`${file}.gz`, await promisify(gzip)(content, { level: 9 }));
  await writeFile(`${file}.br`, await promisify(brotliCompress)(content, BROTLI));
}

const digest = await digestOfSources();
if (!existsSync(STAMP) || (await readFile(STAMP, 'utf8')) !== digest) {
  // Otherwise a shell's NODE_ENV=development or test would ship React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({ configFile: 'apps/console/vite.config.ts', logLevel: 'warn' });
  await Promise.all((await filesIn('dist/pages/assets')).map(compress));
  await writeFile(STAMP, digest);
}
