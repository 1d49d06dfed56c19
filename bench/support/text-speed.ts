import { rounded, stopwatch } from './figures.js';

interface Texts {
  /** Everyday texts, by language. */
  readonly short: Readonly<Record<string, readonly string[]>>;
  /** Each is repeated to every one of the `lengths`. */
  readonly long: Readonly<Record<string, string>>;
  readonly lengths: readonly number[];
  /** The first argument of the program replaces it. */
  readonly rounds: number;
}

const CHARACTERS_PER_ROUND = 20;

/** Prints a reader's time on short texts, and how its time grows on long and awkward ones. */
export function reportTextSpeed(read: (text: string, round: number) => unknown, texts: Texts): void {
  const rounds = Number(process.argv[2] ?? texts.rounds);
  if (!Number.isSafeInteger(rounds) || rounds < 1) throw new RangeError('rounds must be a positive whole number');

  function microsecondsPerText(some: readonly string[], repeats: number): number {
    const spent = stopwatch();
    for (let round = 0; round < repeats; round++) for (const text of some) read(text, round);
    return spent().cpuMicroseconds / (repeats * some.length);
  }

  microsecondsPerText(Object.values(texts.short).flat(), Math.ceil(rounds / 5));
  console.table(
    Object.entries(texts.short).map(([language, some]) => {
      const microseconds = microsecondsPerText(some, rounds);
      return { language, 'µs/text': rounded(microseconds, 2), 'texts/s': Math.round(1e6 / microseconds) };
    }),
  );

  console.log('Nanoseconds per character, by length. Linear time keeps each row level.');
  console.table(
    Object.entries(texts.long).map(([shape, piece]) => {
      const cells = texts.lengths.map((length) => {
        const repeats = Math.ceil((rounds * CHARACTERS_PER_ROUND) / length);
        const microseconds = microsecondsPerText([''.padEnd(length, piece)], repeats);
        return [length, Math.round((microseconds * 1000) / length)] as const;
      });
      return { shape, ...Object.fromEntries(cells) };
    }),
  );
}
