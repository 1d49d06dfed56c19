import { createReadStream, existsSync, statSync } from 'node:fs';
import { Fault, MAX_ITEM_BYTES, readSmallFile } from '#core/proofs';

const STANDARD_INPUT = ['-', '/dev/stdin'];

/** Whether an argument that may also be a value names something to read. */
export function isReadable(argument: string): boolean {
  return STANDARD_INPUT.includes(argument) || existsSync(argument);
}

/** What the auditor names: a file, a pipe such as `<(…)`, or `-`. A bundle's own files are never read like this. */
export async function readGiven(path: string): Promise<string> {
  const isInput = STANDARD_INPUT.includes(path);
  if (!isInput && !statSync(path, { throwIfNoEntry: false })?.isFIFO()) return readSmallFile(path);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of (isInput ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_ITEM_BYTES) throw new Fault('unreadable', `${path} is larger than 32 MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
