// The executable needs 2,600 modules to start. Loaded as a few files instead, it starts in a third of the time.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { build } from 'rolldown';

// A thread finds its program beside the file that starts it, and all the bundle's files are in one folder.
const PROGRAMS = [
  'apps/cli/src/main.js',
  'libs/core/database/src/sqlite-writer.js',
  'libs/core/event-log/src/sqlite-log-writer.js',
  'libs/access/screening/src/model/onnx-worker.js',
  'libs/server/src/backtest-thread.js',
  'libs/server/src/projection-thread.js',
];

// Those of many files that every start loads. Drivers and providers' SDKs stay as their makers published them.
const BUNDLED =
  /^(@nestjs|class-validator|csv-parse|jose|kysely|libphonenumber-js|prom-client|reflect-metadata|rxjs|validator|zod)(\/|$)/;
// Of what those import: packages that read their own files, and optional ones that are not installed.
const KEPT_APART =
  /^(@fastify\/(multipart|static|view)|@nestjs\/(microservices|platform-express|websockets)|class-transformer\/storage|pino|swagger-ui-dist)(\/|$)/;

const PACKAGE_ROOT = /^.*node_modules.(?:@[^\\/]+.)?[^\\/]+/;

function isExternal(name, importer = '', isResolved = false) {
  if (isResolved || isAbsolute(name) || /^[.#]/.test(name)) return false;
  return importer.includes('node_modules') ? KEPT_APART.test(name) : !BUNDLED.test(name);
}

const keepLicences = {
  name: 'keep-licences',
  generateBundle() {
    const roots = [...this.getModuleIds()].flatMap((id) => id.match(PACKAGE_ROOT) ?? []);
    const notices = [...new Set(roots)].sort().map((root) => {
      const { name, version, license } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
      const files = readdirSync(root).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      return [`# ${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(root, file), 'utf8'))];
    });
    this.emitFile({ type: 'asset', fileName: 'licenses.md', source: notices.flat().join('\n\n') });
  },
};

await build({
  input: Object.fromEntries(PROGRAMS.map((file) => [basename(file, '.js'), join('dist', file)])),
  platform: 'node',
  external: isExternal,
  plugins: [keepLicences],
  // As deep as the sources, which find dist/pages by a relative path. Nest and the API's document use class names.
  output: { dir: 'dist/apps/cli/bundle', keepNames: true },
});
