import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { snapshot } from './sqlite-files.js';

it("removes a snapshot that fails, but not another's file that was in its way", () => {
  const folder = scratchFolder();
  const file = (name: string) => join(folder.path, name);
  for (const name of ['damaged', 'taken']) writeFileSync(file(name), 'This is not a database. '.repeat(100));

  expect(() => snapshot(file('damaged'), file('copy'))).toThrow('not a database');
  expect(() => snapshot(file('damaged'), file('taken'))).toThrow('EEXIST');
  expect(readdirSync(folder.path).sort()).toEqual(['damaged', 'taken']);
  folder.remove();
});
