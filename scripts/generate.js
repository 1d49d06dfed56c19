// Writes the clients' generated files from the API's own description. With --check, it fails if one is out of date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { modelsOf, operationsOf } from './generate/operations.js';
import { pythonFiles } from './generate/python.js';
import { typescriptFiles } from './generate/typescript.js';

if (!process.argv.includes('--built')) await import('./build.js');
const { describeControllers } = await import('../dist/apps/api/src/openapi.js');
const { CONTROLLERS } = await import('../dist/apps/api/src/controllers.js');

// A pattern beside an enum marks a registry that grows, such as the currencies. Its type is plain text.
const opened = (_, value) => (value?.pattern && Array.isArray(value.enum) ? { ...value, enum: undefined } : value);
const document = JSON.parse(JSON.stringify(await describeControllers(CONTROLLERS), opened));
const schemas = modelsOf(document);
const operations = operationsOf(document);
const files = { ...(await typescriptFiles(schemas, operations)), ...pythonFiles(schemas, operations) };

for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} does not match the API. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
