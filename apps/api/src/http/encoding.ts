import { isAscii, isUtf8 } from 'node:buffer';
import { Refusal } from '#core/refusal';

const OTHER_CHARSET = /;\s*charset\s*=\s*(?!\s|"?utf-?8\b)/i;

function notUtf8(part: string): Refusal {
  return new Refusal('invalid', 'not_utf8', `${part} is not UTF-8. Convert it from its encoding, such as GBK, first.`);
}

/** Decoding would replace what it cannot read, and the user's words would be checked and kept garbled. */
export function bodyEncodingFault(body: Buffer, contentType = ''): Refusal | undefined {
  // Some text in another encoding passes for UTF-8: 元 in GBK reads as Ԫ.
  const isReadable = isAscii(body) || (isUtf8(body) && !OTHER_CHARSET.test(contentType));
  return isReadable ? undefined : notUtf8('The body');
}

/** Checks the percent escapes of a query string or a form, whose parsers let one that is not UTF-8 through garbled. */
export function escapesFault(text: string, part: string): Refusal | undefined {
  const runs = text.match(/(?:%[0-9a-f]{2})+/gi) ?? [];
  return runs.every((run) => isUtf8(Buffer.from(run.replaceAll('%', ''), 'hex'))) ? undefined : notUtf8(part);
}
