import { type Money, toDecimal } from '#core/money';
import { toIso } from '#core/time';
import type { AccountKey, Book, ChartAccount } from '../domain/accounts.js';
import type { AccountBalance } from '../domain/sums.js';
import type { EntryRow } from '../read-models/tables.js';

export interface ExportedEntry extends EntryRow {
  readonly merchantName?: string;
  readonly userId?: string | null;
}

export interface ExportContext {
  readonly book: Book;
  readonly fromDate: string;
  readonly chartVersion: number;
  readonly balances: readonly AccountBalance[];
  readonly accountOf: (key: AccountKey) => ChartAccount;
}

export interface ExportFormat {
  readonly mediaType: string;
  readonly extension: string;
  head(context: ExportContext): string;
  entry(entry: ExportedEntry, context: ExportContext): string;
}

/** Spreadsheets also take the full-width signs for the start of a formula. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^['\t\r]/;
const READS_AS_VALUE =
  /^(?:[\s\p{Sc}(.]*\d[\d\s.,:/()%+\-eap]*m?|true|false|#.*|(?:\d+[ /-]?)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?:[ /-]?\d+|(?<=^\d.*)))$/iu;
const SURVIVES_AS_NUMBER = /^[1-9]\d{0,6}(\.\d{0,3}[1-9])?$/;

/** An apostrophe keeps a spreadsheet from running text as a formula, or turning `007` or a long id into a number. */
export function textCell(text: string | null | undefined): string {
  if (!text) return '';
  const needsMark = FORMULA.test(text) || (READS_AS_VALUE.test(text) && !SURVIVES_AS_NUMBER.test(text));
  return `"${needsMark ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

const CSV_COLUMNS =
  'entry,date,book,kind,account_code,account_name,currency,debit,credit,' +
  'provider,merchant_id,merchant_name,agent_id,user_id,payment_id,reference,occurred_at';

const csv: ExportFormat = {
  mediaType: 'text/csv; charset=utf-8',
  extension: 'csv',
  // Without the byte-order mark, Excel reads the file in the system's code page.
  head: () => `\uFEFF${CSV_COLUMNS}\r\n`,
  entry(entry, { accountOf }) {
    const { id, date, book, kind, currency, provider, merchant_id, agent_id, payment_id, reference } = entry;
    const amount = toDecimal({ amountMinor: entry.amount_minor, currency });
    const about = [provider, merchant_id, entry.merchantName, agent_id, entry.userId, payment_id, reference];
    const tail = `${about.map(textCell).join(',')},${toIso(entry.at)}\r\n`;
    const line = (key: AccountKey, sides: string): string => {
      const { code, name } = accountOf(key);
      return `${id},${date},${book},${kind},${textCell(code)},${textCell(name)},${currency},${sides},${tail}`;
    };
    return line(entry.debit, `${amount},`) + line(entry.credit, `,${amount}`);
  },
};

/** A comma would end the tag's value, and let the rest pose as another tag. */
function tag(name: string, value: string | null | undefined): string[] {
  return value ? [`${name}:${value.replace(/[%,[\]\p{Cc}\u2028\u2029]/gu, encodeURIComponent)}`] : [];
}

function posting(account: string, money: Money): string {
  return `    ${account}  ${toDecimal(money)} ${money.currency}\n`;
}

const hledger: ExportFormat = {
  mediaType: 'text/plain; charset=utf-8',
  extension: 'journal',
  head({ book, fromDate, chartVersion, balances }) {
    const accounts = new Map(
      balances.map(({ name, code }) => [name, `account ${name}  ; ${tag('code', code).join()}\n`]),
    );
    const commodities = [...new Set(balances.map(({ currency }) => currency))].map((currency) => {
      const sample = toDecimal({ amountMinor: 0, currency });
      return `commodity ${sample.includes('.') ? sample : `${sample}.`} ${currency}\n`;
    });
    const opening = balances
      .filter(({ openingMinor }) => openingMinor !== 0)
      .map(({ name, openingMinor, currency }) => posting(name, { amountMinor: openingMinor, currency }));
    return [
      `; Countersign journal: ${book === 'live' ? 'live' : 'SANDBOX, no real money'}, chart version ${chartVersion}\n`,
      // Without this directive, 1.000 KWD could be read as a thousand.
      'decimal-mark .\n',
      ...commodities,
      ...accounts.values(),
      ...(opening.length > 0 ? [`\n${fromDate} opening balances\n`, ...opening] : []),
    ].join('');
  },
  entry({ id, date, kind, debit, credit, currency, amount_minor, ...about }, { accountOf }) {
    const tags = [
      ...tag('provider', about.provider),
      ...tag('merchant', about.merchant_id),
      ...tag('agent', about.agent_id),
      ...tag('user', about.userId),
      ...tag('payment', about.payment_id),
      ...tag('reference', about.reference),
    ];
    return (
      `\n${date} (${id}) ${kind}  ; ${tags.join(', ')}\n` +
      posting(accountOf(debit).name, { amountMinor: amount_minor, currency }) +
      posting(accountOf(credit).name, { amountMinor: -amount_minor, currency })
    );
  },
};

export const EXPORT_FORMATS = { csv, hledger } as const;
export type ExportFormatName = keyof typeof EXPORT_FORMATS;
