// Compiles without checking types, which is `npm run typecheck`'s job, so that a build takes only seconds.
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { transformFile } from '@swc/core';

const isShipped = (file) =>
  file.endsWith('.ts') && !file.endsWith('.spec.ts') && !/node_modules|^apps.console/.test(file);

async function compile(source) {
  const target = join('dist', source.replace(/\.ts$/, '.js'));
  const { code } = await transformFile(source, { sourceMaps: 'inline', inlineSourcesContent: false });
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, code);
}

// The pages in dist/pages are scripts/build-pages.js's.
for (const folder of ['apps', 'libs', 'bench', 'test']) {
  await rm(join('dist', folder), { recursive: true, force: true });
  const files = (await readdir(folder, { recursive: true })).map((file) => join(folder, file));
  await Promise.all(files.filter(isShipped).map(compile));
}
await import('./bundle.js');
