import { Refusal } from '#core/refusal';

export interface RangeFlags {
  readonly from?: string;
  readonly to?: string;
}

export async function rangeOf(flags: RangeFlags): Promise<{ from?: number; to?: number }> {
  const { z } = await import('zod');
  const instant = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);
  const read = (name: 'from' | 'to'): number | undefined => {
    const text = flags[name];
    if (text === undefined) return undefined;
    if (instant.safeParse(text).success) return Date.parse(text);
    throw new Refusal('invalid', 'invalid_range', `--${name} must be like 2027-01-31 or 2027-01-31T00:00:00+08:00.`);
  };
  return { from: read('from'), to: read('to') };
}
