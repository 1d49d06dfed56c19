import { z } from 'zod';
import { Fault } from './fault.js';
import { parseJson } from './files.js';
import type { TreeHead } from './merkle.js';
import { fromBase64, type SigningKey, type VerifierKey } from './note.js';

/** A signed tree head, as in c2sp.org/tlog-checkpoint. */
export interface Checkpoint extends TreeHead {
  readonly origin: string;
  readonly note: string;
}

const TEXT = /^([^\n]+)\n(0|[1-9]\d{0,14})\n(\S{44})\n(?:[^\n]+\n)*$/;

export function signCheckpoint(key: SigningKey, origin: string, { size, root }: TreeHead): Checkpoint {
  return { origin, size, root, note: key.sign(`${origin}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\n`) };
}

export function openCheckpoint(note: string, key: VerifierKey, what: string, options?: { alone: boolean }): Checkpoint {
  const [, origin = '', size, encoded = ''] = TEXT.exec(key.open(note, what, options)) ?? [];
  const root = fromBase64(encoded);
  if (root?.length !== 32) throw new Fault('unreadable', `${what} is signed, but is not a checkpoint.`);
  return { origin, size: Number(size), root: root.toString('hex'), note };
}

/** More than a note can have, so a longer file is still refused. */
const MAX_SAVED_LINES = 1_000;
const reply = z.object({ note: z.string() });

/** Opens a checkpoint that an auditor kept: the note or the API's reply, however an editor or a mail program has saved it. */
export function openHeldCheckpoint(saved: string, key: VerifierKey, what: string): Checkpoint {
  const text = saved.trim();
  if (text.startsWith('{')) return openCheckpoint(parseJson(text, reply, what).note, key, what);
  const lines = text.split(/\r\n?|\n/, MAX_SAVED_LINES);
  return openCheckpoint(lines.map((line) => `${line.trimEnd()}\n`).join(''), key, what);
}

/** `agreed` is the size up to which the two histories are known to be the same. */
export function notExtended(held: Checkpoint, signed: Checkpoint, agreed = 0): Fault {
  const restored =
    held.origin === signed.origin ? '' : ' The two have different origins, so the operator has recorded a restore.';
  return held.size > signed.size
    ? new Fault(
        'tail_cut',
        `Your checkpoint covers ${held.size} commits, and this covers only ${signed.size}: it is older, or the log was cut.${restored}`,
        { index: signed.size },
      )
    : new Fault(
        'history_rewritten',
        `History was rewritten in commits ${agreed} to ${held.size - 1}: the key has signed a log that does not extend your checkpoint. Keep both as evidence.${restored}`,
        { index: agreed },
      );
}
