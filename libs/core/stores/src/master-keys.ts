import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '#core/refusal';
import type { Settings } from '#core/settings';
import { MASTER_KEY_PATTERN, MasterKeys, newMasterKey } from '#core/vault';
import { type Overwriting, writeWhole } from './durable-files.js';

export function writeKeyFile(file: string, keys: readonly string[], overwriting: Overwriting): void {
  writeWhole(file, keys.map((key) => `${key}\n`).join(''), overwriting);
}

/** Reads master keys, one to a line. Returns undefined when there is no such file. */
export function readKeyFile(file: string): string[] | undefined {
  let keys: string[];
  try {
    keys = readFileSync(file, 'utf8').trim().split(/\s+/);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  if (keys.every((key) => MASTER_KEY_PATTERN.test(key))) return keys;
  throw new Refusal('invalid', 'master_key_invalid', `${file} does not hold master keys, each 32 bytes in base64.`);
}

export function masterKeyFile({ values }: Settings): string {
  return join(values.DATA_DIR, 'master.key');
}

/** The new master key's file, which exists only during a rotation. */
export const nextKeyFile = (settings: Settings): string => `${masterKeyFile(settings)}.next`;

/** Gives a new deployment a master key in its data folder, unless one comes from the environment. */
export function createMasterKey(settings: Settings): void {
  const file = masterKeyFile(settings);
  if (settings.values.MASTER_KEY !== undefined || existsSync(file)) return;
  mkdirSync(settings.values.DATA_DIR, { recursive: true, mode: 0o700 });
  writeKeyFile(file, [newMasterKey()], 'unless_present');
}

/** The master keys that this process can read, in base64, with the preferred one first. */
export function heldMasterKeys(settings: Settings): string[] {
  const { MASTER_KEY, MASTER_KEY_OTHER } = settings.values;
  // The next key is read first, so that a rotation that ends between the two reads cannot hide the new key.
  const own = MASTER_KEY ?? [nextKeyFile(settings), masterKeyFile(settings)].flatMap((file) => readKeyFile(file) ?? []);
  return [own, MASTER_KEY_OTHER ?? []].flat();
}

export function loadMasterKeys(settings: Settings): MasterKeys {
  const [preferred, ...others] = heldMasterKeys(settings);
  if (preferred === undefined) {
    throw new Refusal(
      'invalid',
      'master_key_missing',
      `There is no ${masterKeyFile(settings)} and MASTER_KEY is not set. For a new deployment, run \`countersign init\`.`,
    );
  }
  return new MasterKeys(preferred, others, () => heldMasterKeys(settings));
}
