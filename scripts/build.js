// Compiles without checking types, which is `npm run typecheck`'s job, so that a build takes about a second.
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { transformFile } from '@swc/core';

const isShipped = (file) => file.endsWith('.ts') && !file.endsWith('.spec.ts') && !file.includes('node_modules');

async function compile(source) {
  const target = join('dist', source.replace(/\.ts$/, '.js'));
  const { code } = await transformFile(source, { sourceMaps: 'inline', inlineSourcesContent: false });
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, code);
}

await rm('dist', { recursive: true, force: true });
for (const folder of ['apps', 'libs', 'bench', 'test']) {
  const files = await readdir(folder, { recursive: true });
  await Promise.all(files.filter(isShipped).map((file) => compile(join(folder, file))));
}
