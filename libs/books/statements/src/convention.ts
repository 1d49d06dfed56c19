import { BadValue } from './refusals.js';

/**
 * A way of writing that holds for a whole file, such as day before month. It is given, or a value shows it.
 * A spreadsheet rewrites only the cells it takes for numbers, so a file may mix two ways. That is harmless as long as
 * no value can be read in both.
 */
export class Convention<T> {
  private reliedOn = false;
  private mixed = false;

  constructor(
    public value: T | undefined,
    private readonly subject: string,
  ) {}

  /** Notes that a value can only be read this way. */
  shown(value: T): T {
    this.value ??= value;
    if (this.value !== value) this.mixed = true;
    this.check();
    return value;
  }

  /** The convention, for a value that can be read either way. Throws while it is unknown. */
  needed(ambiguity: string): T {
    if (this.value === undefined) throw new BadValue('ambiguous', ambiguity);
    this.reliedOn = true;
    this.check();
    return this.value;
  }

  private check(): void {
    if (!this.mixed || !this.reliedOn) return;
    const reason = `conflicts with the ${this.subject} given or used elsewhere in the file, on which some values depend.`;
    throw new BadValue('notation_mixed', reason);
  }
}
