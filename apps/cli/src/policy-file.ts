import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import { parseDraft, type TriedKind } from '#oversight/backtest';
import { Refusal } from '#core/refusal';

const MAX_BYTES = 2 ** 20;
const ACCESS_SECTIONS = ['nodes', 'purposes'];

interface PolicyFile {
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

function plainOf(text: string): object {
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys compares each with all the others.
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { lineCounter, stringKeys: true, uniqueKeys: false });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault?.code === 'MULTIPLE_DOCS') throw new Error('It has several YAML documents. Give each policy a file.');
  if (fault) throw new Error(`It is not valid JSON or YAML. ${fault.message.replace(/:\n.*/s, '.')}`);
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key, value } of items) {
        const { value: name, range } = key as Scalar<string>;
        const named = (cause: string): Error =>
          new Error(`${name} ${cause}, at line ${lineCounter.linePos(range?.[0] ?? 0).line}.`);
        // Either would silently lose a limit: `JSON.parse` keeps the last of two, and a null counts as left out.
        if (seen.has(name)) throw named('is given twice');
        if (value === null || (isScalar(value) && value.value === null)) throw named('has no value');
        seen.add(name);
      }
    },
  });
  const plain: unknown = document.toJS();
  if (typeof plain !== 'object' || plain === null || Array.isArray(plain))
    throw new Error('It must hold the sections of a policy, as `countersign policy show` prints them.');
  return plain;
}
