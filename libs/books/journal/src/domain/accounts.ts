import type { PolicyKind } from '#context/policy';

const ACCOUNT_ROLES = [
  'provider_balance',
  'provider_clearing',
  'bank',
  'merchant_payable',
  'other_sales',
  'suspense',
  'provider_fees',
  'dispute_fees',
  'deductions',
  'write_offs',
] as const;
type AccountRole = (typeof ACCOUNT_ROLES)[number];

/** Our own name for an account. Entries hold only this, so a change of chart rewrites none of them. */
export type AccountKey = AccountRole | `${'provider_balance' | 'provider_clearing'}:${string}`;

/** The customer's name for an account. */
export interface ChartAccount {
  readonly code: string;
  readonly name: string;
}

/** A chart has a line for every role, and may have one for a provider's account, such as `provider_balance:stripe`. */
export type Chart = Readonly<Record<AccountRole, ChartAccount> & Partial<Record<AccountKey, ChartAccount>>>;

const DEFAULT_CHART: Chart = {
  bank: { code: '1000', name: 'assets:bank' },
  provider_balance: { code: '1100', name: 'assets:providers' },
  provider_clearing: { code: '1200', name: 'assets:clearing' },
  suspense: { code: '1900', name: 'assets:suspense' },
  merchant_payable: { code: '2100', name: 'liabilities:merchants' },
  other_sales: { code: '2900', name: 'liabilities:other sales' },
  provider_fees: { code: '6100', name: 'expenses:provider fees' },
  dispute_fees: { code: '6200', name: 'expenses:dispute fees' },
  deductions: { code: '6300', name: 'expenses:deductions' },
  write_offs: { code: '6900', name: 'expenses:write-offs' },
};

export const CHART: PolicyKind<Chart> = { name: 'chart', defaults: DEFAULT_CHART };

export const ACCOUNT_KEY = new RegExp(
  `^(${ACCOUNT_ROLES.join('|')}|provider_(balance|clearing):[a-z][a-z0-9_-]{0,63})$`,
);

/** In a plain-text journal two spaces end a name, a semicolon starts a comment and a leading bracket is syntax. */
export const ACCOUNT_NAME = /^(?=.{1,200}$)[\p{L}\p{N}](?: ?[^\s;\p{C}])*$/u;

/** Live and sandbox money are in two books that are never added up. */
export const BOOKS = ['live', 'sandbox'] as const;
export type Book = (typeof BOOKS)[number];

export function bookOf(sandbox: boolean): Book {
  return sandbox ? 'sandbox' : 'live';
}

/** A sandbox account has another code and name, so an export loaded by mistake still cannot touch a real one. */
export function chartAccount(chart: Chart, key: AccountKey, book: Book): ChartAccount {
  const [role, provider] = key.split(':') as [AccountRole, string?];
  const { code, name } = chart[key] ?? { code: chart[role].code, name: `${chart[role].name}:${provider ?? ''}` };
  return book === 'live' ? { code, name } : { code: `SANDBOX-${code}`, name: `sandbox:${name}` };
}
