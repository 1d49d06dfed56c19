import type { StatementPart, StatementSummary } from '#books/statements';

const INSTANTS = ['firstAt', 'lastAt', 'from', 'to'];

const isoTime = (instant: number): string => new Date(instant).toISOString();

export async function* asJson(parts: AsyncIterable<StatementPart>): AsyncGenerator<string> {
  let opened = false;
  for await (const part of parts) {
    if (!opened) yield `{"format":"${part.type === 'rows' ? part.format : part.summary.format}","rows":[`;
    if (part.type === 'rows') {
      const rows = part.rows.map((row) => JSON.stringify({ ...row, occurredAt: isoTime(row.occurredAt) }));
      yield `${opened ? ',' : ''}\n${rows.join(',\n')}`;
    } else {
      const summary = JSON.stringify(part.summary, (name, value: unknown) =>
        INSTANTS.includes(name) && typeof value === 'number' ? isoTime(value) : value,
      );
      yield `\n],"summary":${summary}}\n`;
    }
    opened = true;
  }
}

export async function* asText(parts: AsyncIterable<StatementPart>): AsyncGenerator<string> {
  for await (const part of parts) if (part.type === 'summary') yield await describe(part.summary);
}

async function describe(summary: StatementSummary): Promise<string> {
  const { isCurrency, toDecimal } = await import('#core/money');
  const { format, rowCount, firstAt, lastAt, timeZone, ownTotalsChecked, totals } = summary;
  const table = [
    ['Kind', 'Currency', 'Rows', 'Gross', 'Fees', 'Deductions', 'Net'],
    ...totals.map(({ kind, currency, count, grossMinor, feeMinor, deductionMinor, netMinor }) => [
      kind,
      currency,
      String(count),
      // The amounts of an unknown currency are in hundredths, as those of the dollar are.
      ...[grossMinor, feeMinor, deductionMinor, netMinor].map((amountMinor) =>
        toDecimal({ amountMinor, currency: isCurrency(currency) ? currency : 'USD' }),
      ),
    ]),
  ];
  const pad = (cell: string, column: number): string => {
    const width = table.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
    return column < 2 ? cell.padEnd(width) : cell.padStart(width);
  };
  const span = firstAt === undefined || lastAt === undefined ? '' : `, from ${isoTime(firstAt)} to ${isoTime(lastAt)}`;
  return [
    `Format: ${format}, read in ${timeZone}`,
    `Rows: ${rowCount}${span}`,
    `The file's own totals: ${ownTotalsChecked ? 'agree with its rows' : 'none'}`,
    '',
    ...table.map((row) => row.map(pad).join('  ')),
    '',
  ].join('\n');
}
