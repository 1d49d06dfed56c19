// Fails if an installed copy imports a package that it does not declare. A demo misses those that are loaded lazily.
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import ts from 'typescript';

const [root] = process.argv.slice(2);
const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
// The bundle holds Nest, with its attempts to load packages that it marks as optional.
const optional = JSON.parse(readFileSync('node_modules/@nestjs/core/package.json', 'utf8')).peerDependenciesMeta;
const declared = { ...dependencies, ...peerDependencies, ...optional };
const files = readdirSync(join(root, 'dist'), { recursive: true }).filter((file) => /^(apps|libs).*\.js$/.test(file));

for (const file of files) {
  for (const { fileName } of ts.preProcessFile(readFileSync(join(root, 'dist', file), 'utf8')).importedFiles) {
    const [name] = /^(@[^/]+\/)?[^/]+/.exec(fileName);
    if (/^[.#]/.test(name) || isBuiltin(fileName) || name in declared) continue;
    console.error(`${file} imports ${name}, which is not among the dependencies.`);
    process.exitCode = 1;
  }
}
