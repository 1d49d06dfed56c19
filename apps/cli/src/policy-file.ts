import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parseDocument } from 'yaml';
import type { TriedKind } from '#audit';
import { Refusal } from '#refusal';
import { parseDraft } from '../../api/src/index.js';

const MAX_BYTES = 2 ** 20;
const ACCESS_SECTIONS = ['nodes', 'purposes'];

export interface PolicyFile {
  readonly kind: TriedKind;
  readonly sections: object;
}

/** JSON or YAML. Its sections say which policy it is, since the two have none in common. */
export async function readPolicyFile(path: string): Promise<PolicyFile> {
  const unreadable = (cause: string): Refusal => new Refusal('invalid', 'invalid_policy_file', `${path}: ${cause}`);
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES }));
  if (bytes.length > MAX_BYTES) throw unreadable('A policy file may have 1 MiB.');
  const text = new TextDecoder().decode(bytes);
  if (/[\0\uFFFD]/.test(text)) throw unreadable('It is not UTF-8 text. Save it as UTF-8.');
  try {
    const plain = plainOf(text);
    const kind = ACCESS_SECTIONS.some((name) => name in plain) ? 'access' : 'payments';
    return { kind, sections: parseDraft(kind, plain) };
  } catch (error) {
    throw unreadable((error as Error).message);
  }
}

/** Unlike `JSON.parse`, it refuses a key that is given twice, where one of the two limits would silently be lost. */
function plainOf(text: string): object {
  const document = parseDocument(text, { stringKeys: true });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new Error(fault.message.replace(/:\n.*/s, '.'));
  const plain: unknown = document.toJS();
  if (typeof plain !== 'object' || plain === null || Array.isArray(plain))
    throw new Error('It must hold the sections of a policy, as `countersign policy show` prints them.');
  // Through HTTP a null counts as left out. In a file it is a line whose value was forgotten, or wrongly indented.
  JSON.stringify(plain, (key, value: unknown) => {
    if (value === null) throw new Error(`${key} has no value.`);
    return value;
  });
  return plain;
}
