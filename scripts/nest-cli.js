// Writes nest-cli.json from the folders in apps/ and libs/. With --check, it fails if the file is out of date.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** A folder without sources of its own is a group of libs. */
function projectsIn(folder, type) {
  return readdirSync(folder).flatMap((name) => {
    const root = `${folder}/${name}`;
    if (!existsSync(`${root}/src`)) return projectsIn(root, type);
    const entryFile = ['main', 'index'].find((entry) => existsSync(`${root}/src/${entry}.ts`));
    return entryFile ? [[name, { type, root, sourceRoot: `${root}/src`, entryFile }]] : [];
  });
}

const config = {
  $schema: 'https://json.schemastore.org/nest-cli',
  collection: '@nestjs/schematics',
  monorepo: true,
  root: 'apps/cli',
  sourceRoot: 'apps/cli/src',
  compilerOptions: { tsConfigPath: 'tsconfig.json' },
  projects: Object.fromEntries([...projectsIn('apps', 'application'), ...projectsIn('libs', 'library')]),
};
const text = `${JSON.stringify(config, null, 2)}\n`;

if (!process.argv.includes('--check')) writeFileSync('nest-cli.json', text);
else if (readFileSync('nest-cli.json', 'utf8') !== text) {
  console.error('nest-cli.json does not match apps/ and libs/. Run `node scripts/nest-cli.js`.');
  process.exitCode = 1;
}
