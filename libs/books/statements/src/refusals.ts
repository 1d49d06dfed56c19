import { Refusal } from '#core/refusal';
import { STATEMENT_LIMITS } from './limits.js';
import type { StatementWarning } from './statement.js';

const QUOTED_LENGTH = 60;

/** Text from the file, made short and safe to print in a message. */
export function quoted(text: string): string {
  const shown = text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text;
  return `"${shown.replace(/\p{C}/gu, '?')}"`;
}

export function refuseFile(code: string, message: string, cause?: unknown): Refusal {
  return new Refusal('unprocessable', `statement_${code}`, message, {}, { cause });
}

export function refuseLine(line: number, code: string, reason: string, column?: string): Refusal {
  const place = column === undefined ? `Line ${line}` : `Line ${line}, column ${quoted(column)}`;
  return new Refusal('unprocessable', `statement_${code}`, `${place}: ${reason}`, { line, column });
}

export function tooLarge(message: string, line?: number): Refusal {
  const place = line === undefined ? '' : `Line ${line}: `;
  return new Refusal('too_large', 'statement_too_large', place + message, { line });
}

/** What is wrong with a value, in words that follow the value. The cursor adds the line and makes it a Refusal. */
export class BadValue extends Error {
  constructor(
    readonly code: string,
    reason: string,
  ) {
    super(reason);
  }
}

export type Warn = (code: string, message: string) => void;

export class Warnings {
  private readonly byMessage = new Map<string, StatementWarning>();
  private readonly counts = new Map<string, number>();

  /** The bound is per code, so that many warnings of one kind cannot hide another. */
  readonly add: Warn = (code, message) => {
    const count = this.counts.get(code) ?? 0;
    if (count >= STATEMENT_LIMITS.warnings || this.byMessage.has(message)) return;
    this.counts.set(code, count + 1);
    this.byMessage.set(message, { code, message });
  };

  list(): StatementWarning[] {
    return [...this.byMessage.values()];
  }
}
