import { isUtf8 } from 'node:buffer';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '#refusal';

function textOf(line: string, lineNumber: number): string {
  try {
    const { text } = JSON.parse(line) as { text?: unknown };
    if (typeof text === 'string') return text;
  } catch {
    // Reported below, with the line's number.
  }
  throw new Refusal('invalid', 'invalid_line', `Line ${lineNumber} is not a JSON object with a "text" string.`);
}

/** Answers each `{"text"}` line of standard input with one line of JSON, as soon as it is read. */
export async function answerEachLine(answer: (text: string) => unknown): Promise<void> {
  async function* answers(): AsyncGenerator<string> {
    let lineNumber = 0;
    // Latin-1 keeps the bytes as they are. Decoded straight away, GBK would read as text with nothing in it to find.
    for await (const line of createInterface({ input: process.stdin.setEncoding('latin1'), crlfDelay: Infinity })) {
      lineNumber++;
      const bytes = Buffer.from(line, 'latin1');
      if (!isUtf8(bytes))
        throw new Refusal('invalid', 'not_utf8', `Line ${lineNumber} is not UTF-8. Convert it first.`);
      // Trimming also drops a byte order mark.
      const trimmed = bytes.toString().trim();
      if (trimmed !== '') yield `${JSON.stringify(await answer(textOf(trimmed, lineNumber)))}\n`;
    }
  }
  await pipeline(answers, process.stdout, { end: false });
}
