import { DateTime } from 'luxon';
import { z } from 'zod';

const MIN_PAYMENT_YEARS = 5;

function period(unit: string, least: number, why = ''): z.ZodType<number | undefined> {
  return z
    .string()
    .trim()
    .refine(
      (text) => text === 'forever' || (/^\d{1,5}$/.test(text) && Number(text) >= least),
      `must be \`forever\` or a whole number of ${unit}, at least ${least}${why}`,
    )
    .default('forever')
    .transform((text) => (text === 'forever' ? undefined : Number(text)));
}

export const retentionEnvironment = z.object({
  KEEP_PAYMENT_RECORDS_YEARS: period('years', MIN_PAYMENT_YEARS, ': payment records are never kept for less'),
  KEEP_ACCESS_RECORDS_DAYS: period('days', 1),
});

/** How long records are kept. A period that is undefined never ends. */
export class RetentionPeriods {
  constructor(private readonly values: Readonly<z.output<typeof retentionEnvironment>>) {}

  paymentsExpireBefore(now: number): number | undefined {
    const years = this.values.KEEP_PAYMENT_RECORDS_YEARS;
    return years && startOfDay(now).minus({ years }).toMillis();
  }

  accessesExpireBefore(now: number): number | undefined {
    const days = this.values.KEEP_ACCESS_RECORDS_DAYS;
    return days && startOfDay(now).minus({ days }).toMillis();
  }
}

/** Cutting at midnight means that expiry records at most one event a day for a user. */
function startOfDay(now: number): DateTime {
  return DateTime.fromMillis(now, { zone: 'utc' }).startOf('day');
}
