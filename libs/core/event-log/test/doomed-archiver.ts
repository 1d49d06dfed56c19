import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { archiveOld, FolderStore, openPruner, SqliteLog } from '../src/index.js';
import { intercepted } from './intercepted.js';

/** Archives a log up to a position, and kills itself just after one step of the new segment. */
const [file = '', folder = '', boundary = '', fatalStep = ''] = process.argv.slice(2);
let isWriting = false;

async function dyingAfter(step: string, call: () => Promise<unknown>) {
  isWriting ||= step === 'put';
  const result = await call();
  if (isWriting && step === fatalStep) process.kill(process.pid, 'SIGKILL');
  return result;
}

const { writeFile } = files;
files.writeFile = async (...args) => {
  await dyingAfter('draft', () => writeFile(...args));
};
syncBuiltinESMExports();

const log = new SqliteLog(file, { archive: intercepted(new FolderStore(folder), dyingAfter) });
const pruner = intercepted(await openPruner(`sqlite:${file}`), dyingAfter);
for await (const { name } of archiveOld(log, pruner, ({ position }) => position <= Number(boundary)))
  process.stdout.write(`${name}\n`);
