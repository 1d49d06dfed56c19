import { isUtf8 } from 'node:buffer';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '#core/refusal';

function textOf(line: string, lineNumber: number): string {
  try {
    const { text } = JSON.parse(line) as { text?: unknown };
    if (typeof text === 'string') return text;
  } catch {
    // Reported below, with the line's number.
  }
  throw new Refusal('invalid', 'invalid_line', `Line ${lineNumber} is not a JSON object with a "text" string.`);
}

/** The lines that each chunk completes. One that outgrows `maxLength` is handed on unfinished, and not waited for. */
export async function* linesIn(chunks: AsyncIterable<string>, maxLength: number): AsyncGenerator<string[]> {
  let [rest, endedInReturn] = ['', false];
  for await (const chunk of chunks) {
    const lines = chunk.slice(Number(endedInReturn && chunk.startsWith('\n'))).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith('\r');
    lines[0] = rest + (lines[0] ?? '');
    rest = lines.pop() ?? '';
    yield lines;
    if (rest.length > maxLength) break;
  }
  yield [rest];
}

/** Answers each `{"text"}` line of standard input with one line of JSON, as soon as it is read. */
export async function answerEachLine(answer: (text: string) => unknown, maxLineMiB: number): Promise<void> {
  const maxBytes = maxLineMiB * 2 ** 20;
  let lineNumber = 0;
  const answerTo = (line: string): string => {
    lineNumber++;
    if (line.length > maxBytes)
      throw new Refusal('too_large', 'line_too_long', `Line ${lineNumber} is over ${maxLineMiB} MiB.`);
    const bytes = Buffer.from(line, 'latin1');
    if (!isUtf8(bytes)) throw new Refusal('invalid', 'not_utf8', `Line ${lineNumber} is not UTF-8. Convert it first.`);
    // Trimming also drops a byte order mark.
    const trimmed = bytes.toString().trim();
    return trimmed && `${JSON.stringify(answer(textOf(trimmed, lineNumber)))}\n`;
  };
  async function* answers(): AsyncGenerator<string> {
    // Latin-1 keeps the bytes as they are. Decoded straight away, GBK would read as text with nothing in it to find.
    for await (const lines of linesIn(process.stdin.setEncoding('latin1'), maxBytes)) {
      let output = '';
      try {
        for (const line of lines) output += answerTo(line);
      } finally {
        // Also the answers before a bad line.
        yield output;
      }
    }
  }
  await pipeline(answers, process.stdout, { end: false });
}
