import { Injectable } from '@nestjs/common';
import { EventLog, logPages } from '#core/event-log';
import {
  type Activity,
  EXTERNAL_ACCOUNT,
  EXTERNAL_PROVIDER,
  type Provider,
  Providers,
  type RecordQuery,
  type Records,
} from '#spending/providers';
import { Refusal } from '#core/refusal';
import { readRecordFile } from './record-files.js';

/** How a route to the host's checkout reads in a commit, whether it was attached, paid by, or was the default. */
const HOST_ROUTE = `"provider":"${EXTERNAL_PROVIDER}"`;

type Period = Pick<RecordQuery, 'from' | 'to'>;

export type Account = Pick<Provider, 'name' | 'account' | 'sandbox'>;

/** By provider: a file that is read in place of asking it. */
export type RecordFiles = Readonly<Partial<Record<string, string>>>;

export interface AccountActivity {
  readonly account: Account;
  /** Undefined when there is no way to learn what it did. */
  readonly records: AsyncIterable<Activity> | Iterable<Activity> | undefined;
}

/** What each provider charged and refunded in a period. It changes nothing, here or at a provider. */
@Injectable()
export class ProviderActivity {
  constructor(
    private readonly providers: Providers,
    private readonly log: EventLog,
  ) {}

  async *during(period: Period, files: RecordFiles): AsyncGenerator<AccountActivity> {
    const accounts: (Account & Partial<Records>)[] = [...this.providers.all, EXTERNAL_ACCOUNT];
    const unknown = Object.keys(files).find((name) => !accounts.some((account) => account.name === name));
    if (unknown !== undefined) {
      const known = accounts.map(({ name }) => name).join(', ');
      throw new Refusal('invalid', 'provider_not_configured', `There is no provider ${unknown}. There are: ${known}.`);
    }
    for (const account of accounts) {
      const file = files[account.name];
      if (file !== undefined) yield { account, records: await readRecordFile(file) };
      else if (account.list) yield { account, records: listed(account, period) };
      else if (account !== EXTERNAL_ACCOUNT || (await this.usesHostCheckout()))
        yield { account, records: await account.activity?.(period) };
    }
  }

  /** This searches the log itself, because the read models are empty after a restore. */
  private async usesHostCheckout(): Promise<boolean> {
    if (this.providers.defaultRoute?.provider === EXTERNAL_PROVIDER) return true;
    for await (const page of logPages(this.log)) if (page.some(({ body }) => body.includes(HOST_ROUTE))) return true;
    return false;
  }
}

async function* listed(provider: Partial<Records>, period: Period): AsyncGenerator<Activity> {
  // Open charges are read first, so that a charge which ends between the two calls is in the later one.
  yield* (await provider.activity?.(period)) ?? [];
  for (const kind of ['charge', 'refund'] as const) {
    let cursor: string | undefined;
    do {
      const page = await provider.list?.({ kind, ...period, cursor });
      yield* page?.items ?? [];
      cursor = page?.nextCursor;
    } while (cursor !== undefined);
  }
}
