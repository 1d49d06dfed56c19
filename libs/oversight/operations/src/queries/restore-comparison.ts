import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Deployment, ServiceState, type Restore, Users } from '#context/directory';
import { Ledger, userKeyOfId } from '#core/ledger';
import type { Money } from '#core/money';
import { findPayment, PAYMENT_ID, streamOf } from '#spending/payments';
import type { Activity } from '#spending/providers';
import { CLOCK_MARGIN_MS, unexplained } from '../restoring/differences.js';
import { LossWatch } from '../restoring/loss-watch.js';
import {
  type Account,
  type AccountActivity,
  ProviderActivity,
  type RecordFiles,
} from '../restoring/provider-activity.js';

const LOOKUPS_AT_ONCE = 100;

/** Money that a provider has moved for us, and that the log does not count as moved or under way. */
export interface Difference extends Money {
  readonly provider: string;
  readonly kind: Activity['kind'];
  readonly paymentId: string;
  readonly refundId?: string;
  readonly providerRef: string;
  readonly merchantId?: string;
  readonly reference?: string;
  readonly at: number;
  /** Null for a user who was created after the backup. */
  readonly userId: string | null;
  /** The status in the log, or `absent`. */
  readonly inLog: string;
}

export interface Comparison extends Restore {
  readonly differences: readonly Difference[];
  /** The providers whose records could not be read, and were not given as a file. */
  readonly uncompared: readonly string[];
}

export interface LostRecord {
  readonly account: Account;
  readonly paymentId: string;
  readonly record: Activity;
  readonly inLog: string;
}

/** Finds the money that providers moved and that a restore or a failover has lost from the log. */
@Injectable()
export class RestoreComparison {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly watch: LossWatch,
    private readonly activity: ProviderActivity,
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  /** Undefined unless a restore is waiting to be checked. */
  async compare(records: RecordFiles = {}): Promise<Comparison | undefined> {
    await this.watch.check();
    const restore = this.serviceState.lastKnown.unchecked;
    if (!restore) return undefined;
    const { found, uncompared } = await this.search(restore, records);
    const differences = found.map(({ account, paymentId, record, inLog }) => {
      const { kind, refundId, providerRef, amountMinor, currency, createdAt: at, purchase } = record;
      const order = { merchantId: purchase?.merchantId, reference: purchase?.reference };
      const about = { provider: account.name, kind, paymentId, refundId, providerRef, amountMinor, currency };
      return { userKey: userKeyOfId(paymentId) ?? '', ...about, ...order, at, inLog };
    });
    return { ...restore, differences: await this.users.named(differences), uncompared };
  }

  /** Oldest first. */
  async search({ backupAt }: Restore, files: RecordFiles): Promise<{ found: LostRecord[]; uncompared: string[] }> {
    // The period has no end, because a provider may have dated a charge later than this machine's clock says it is.
    const period = { from: backupAt - CLOCK_MARGIN_MS, to: Infinity };
    const [found, uncompared]: [LostRecord[][], string[]] = [[], []];
    for await (const { account, records } of this.activity.during(period, files)) {
      if (!records) {
        uncompared.push(account.name);
        continue;
      }
      const lacking = await pLimit(LOOKUPS_AT_ONCE).map(await byPayment(records), ([paymentId, own]) =>
        this.lacking(account, paymentId, own, period.from),
      );
      found.push(lacking.flat());
    }
    return { found: found.flat().sort((a, b) => a.record.createdAt - b.record.createdAt), uncompared };
  }

  private async lacking(account: Account, paymentId: string, records: Activity[], from: number): Promise<LostRecord[]> {
    // Another deployment that shares the provider's account has ids of the same form.
    const { tag } = this.deployment;
    if (records.some(({ purchase }) => (purchase?.deployment ?? tag) !== tag)) return [];
    const payment = await this.ledger.read(streamOf(paymentId), (stream) => findPayment(stream, paymentId));
    return unexplained(payment, records, account.name, from).map((each) => ({ account, paymentId, ...each }));
  }
}

/** Leaves out what moved no money, the host's other sales, and a record that comes twice. */
async function byPayment(records: NonNullable<AccountActivity['records']>): Promise<Map<string, Activity[]>> {
  const payments = new Map<string, Activity[]>();
  for await (const record of records) {
    const { paymentId = '', outcome, kind, providerRef } = record;
    if (userKeyOfId(paymentId, PAYMENT_ID.prefix) === undefined) continue;
    if (outcome.status === 'failed' || outcome.status === 'cancelled') continue;
    const others = payments.get(paymentId)?.filter((other) => other.kind !== kind || other.providerRef !== providerRef);
    payments.set(paymentId, [...(others ?? []), record]);
  }
  return payments;
}
