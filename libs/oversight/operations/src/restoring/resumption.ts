import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import { LogCheck } from '#oversight/notary';
import { type Acceptance, Deployment, EndPause, Operations, type Restore, Users } from '#context/directory';
import { Ledger, type Origin, userKeyOfId } from '#core/ledger';
import type { Money } from '#core/money';
import { findPayment, PAYMENT_ID, RecoverPayment, RecoverRefund, streamOf } from '#spending/payments';
import { type Activity, EXTERNAL_PROVIDER, EXTERNAL_ROUTE } from '#spending/providers';
import { Refusal, unavailable } from '#core/refusal';
import { CLOCK_MARGIN_MS, unexplained } from './differences.js';
import { LossWatch } from './loss-watch.js';
import { type Account, type AccountActivity, ProviderActivity, type RecordFiles } from './provider-activity.js';

const LOOKUPS_AT_ONCE = 100;
/** A provider's record does not say how the user paid, and a refund does not need to know. */
const UNKNOWN_METHOD = 'unknown';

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

export interface ResumeOptions {
  /** The number of differences that the operator saw, so that none is accepted unseen. */
  readonly accept?: number;
  readonly records?: RecordFiles;
  /** The uncompared providers that the operator chooses to go on without. */
  readonly withoutRecords?: readonly string[];
}

interface Found {
  readonly account: Account;
  readonly paymentId: string;
  readonly record: Activity;
  readonly inLog: string;
}

/** The way back to work after a pause, a restore or a failover that lost commits. */
@Injectable()
export class Resumption {
  constructor(
    private readonly operations: Operations,
    private readonly commands: CommandBus,
    private readonly watch: LossWatch,
    private readonly logCheck: LogCheck,
    private readonly activity: ProviderActivity,
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  /** Undefined unless a restore is waiting to be checked. */
  async compare(records: RecordFiles = {}): Promise<Comparison | undefined> {
    await this.watch.check();
    const restore = this.operations.lastKnown.unchecked;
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

  /** It ends the pause and then refuses if the log still contradicts what was signed, since that holds every instance too. */
  async resume(options: ResumeOptions, origin: Origin): Promise<void> {
    await this.watch.check();
    const restore = this.operations.lastKnown.unchecked;
    const accepted = restore && (await this.accept(restore, options, origin));
    await this.commands.execute(new EndPause({ accepted }, origin));
    await this.watch.vouch();
    await this.logCheck.clearRepairedFault();
  }

  private async accept(restore: Restore, options: ResumeOptions, origin: Origin): Promise<Acceptance> {
    const { accept, records = {}, withoutRecords = [] } = options;
    const { found, uncompared } = await this.search(restore, records);
    const unread = uncompared.find((name) => !withoutRecords.includes(name));
    if (unread !== undefined) throw recordsUnread(unread);
    if (accept !== found.length) {
      throw new Refusal(
        'conflict',
        'restore_unchecked',
        `The log has lost commits, and differs from its providers in ${found.length} places. ` +
          `Go through \`countersign compare\`, then give --accept ${found.length}.`,
      );
    }
    // Charges first, since two lists of one provider need not agree on the time.
    for (const kind of ['charge', 'refund'])
      for (const each of found) if (each.record.kind === kind) await this.recover(each, origin);
    return { restoredAt: restore.restoredAt, differences: found.length, uncompared };
  }

  /** Oldest first. */
  private async search({ backupAt }: Restore, files: RecordFiles): Promise<{ found: Found[]; uncompared: string[] }> {
    // It has no end, because a provider may have dated a charge later than this machine's clock says it is.
    const period = { from: backupAt - CLOCK_MARGIN_MS, to: Infinity };
    const [found, uncompared]: [Found[][], string[]] = [[], []];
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

  private async lacking(account: Account, paymentId: string, records: Activity[], from: number): Promise<Found[]> {
    // Another deployment that shares the provider's account has ids of the same form.
    const { tag } = this.deployment;
    if (records.some(({ purchase }) => (purchase?.deployment ?? tag) !== tag)) return [];
    const payment = await this.ledger.read(streamOf(paymentId), (stream) => findPayment(stream, paymentId));
    return unexplained(payment, records, account.name, from).map((each) => ({ account, paymentId, ...each }));
  }

  private async recover({ account, paymentId, record }: Found, origin: Origin): Promise<void> {
    const { kind, refundId, providerRef, amountMinor, currency, outcome, purchase = {}, destination } = record;
    if (outcome.status === 'failed' || outcome.status === 'cancelled') return;
    const moved = { paymentId, providerRef, amountMinor, currency, outcome };
    if (kind === 'refund') {
      const refund = { ...moved, refundId, keepsTransfer: record.keepsTransfer };
      if (await this.commands.execute(new RecoverRefund(refund, origin))) return;
      throw chargeStillOpen(account.name, paymentId);
    }
    const route =
      account.name === EXTERNAL_PROVIDER
        ? EXTERNAL_ROUTE
        : { provider: account.name, account: account.account, method: UNKNOWN_METHOD, destination };
    const chargedAt = Math.min(record.createdAt, this.operations.lastKnown.voidBefore ?? Infinity);
    const input = { ...moved, purchase, route, sandbox: account.sandbox, chargedAt };
    return this.commands.execute(new RecoverPayment(input, origin));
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

function chargeStillOpen(provider: string, paymentId: string): Refusal {
  return unavailable(
    'charge_still_open',
    `${paymentId} has a refund, but ${provider} has not said how its charge ended. Run \`countersign compare\` and ` +
      `\`countersign resume\` again, or give both that charge among --records ${provider}=FILE.`,
  );
}

function recordsUnread(provider: string): Refusal {
  const whose = provider === EXTERNAL_PROVIDER ? "The host's checkout" : `The provider ${provider}`;
  return new Refusal(
    'conflict',
    'records_unread',
    `${whose} has not been compared, so an order that it charged could be paid again. Give its records as ` +
      `--records ${provider}=FILE, or give --without-records ${provider} if it charged nothing in that time.`,
  );
}
