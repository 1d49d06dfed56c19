import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '#refusal';
import { MASTER_KEY_PATTERN, MasterKeys, newMasterKey } from '#vault';
import type { Settings } from './settings.js';

function keyFile({ values }: Settings): string {
  return join(values.DATA_DIR, 'master.key');
}

/** Gives a new deployment a master key in its data folder, unless one comes from the environment. */
export function createMasterKey(settings: Settings): void {
  const file = keyFile(settings);
  if (settings.values.MASTER_KEY !== undefined || existsSync(file)) return;
  mkdirSync(settings.values.DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(file, `${newMasterKey()}\n`, { mode: 0o600, flag: 'wx', flush: true });
}

export function loadMasterKeys(settings: Settings): MasterKeys {
  const { MASTER_KEY = readKeyFile(keyFile(settings)), MASTER_KEY_OTHER } = settings.values;
  return new MasterKeys(MASTER_KEY, ...(MASTER_KEY_OTHER === undefined ? [] : [MASTER_KEY_OTHER]));
}

function readKeyFile(file: string): string {
  if (!existsSync(file)) {
    throw new Refusal(
      'invalid',
      'master_key_missing',
      `There is no ${file} and MASTER_KEY is not set. For a new deployment, run \`countersign init\`.`,
    );
  }
  const key = readFileSync(file, 'utf8').trim();
  if (!MASTER_KEY_PATTERN.test(key))
    throw new Refusal('invalid', 'master_key_invalid', `${file} does not hold 32 bytes in base64.`);
  return key;
}
