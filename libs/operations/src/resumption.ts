import { Injectable } from '@nestjs/common';
import { Operations, type Restore, Users } from '#directory';
import { Ledger, type Origin, type StreamView, userKeyOfId, userStream } from '#ledger';
import type { Money } from '#money';
import { findPayment, PAYMENT_ID, recordLostCharge } from '#payments';
import { type ListedRecord, type Provider, Providers, type RecordQuery, type Records } from '#providers';
import { Refusal } from '#refusal';
import { Clock, HOUR_MS } from '#time';

/** Covers the difference between a provider's clock and ours. */
const MARGIN_MS = HOUR_MS;

/** Money that a provider has moved for us, and that the log does not count as moved or under way. */
export interface Difference extends Money {
  readonly provider: string;
  readonly kind: ListedRecord['kind'];
  readonly paymentId: string;
  readonly refundId?: string;
  readonly providerRef: string;
  readonly at: number;
  /** Null for a user who was created after the backup. */
  readonly userId: string | null;
  /** The status in the log, or `absent`. */
  readonly inLog: string;
}

export interface Comparison extends Restore {
  readonly differences: readonly Difference[];
  /** The providers that cannot list their charges, so that their statements have to be read instead. */
  readonly uncompared: readonly string[];
}

type Listing = Provider & Required<Pick<Records, 'list'>>;

const canList = (provider: Provider): provider is Listing => 'list' in provider;

/** The way back to work after a pause or a restore. */
@Injectable()
export class Resumption {
  constructor(
    private readonly operations: Operations,
    private readonly providers: Providers,
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  /** Undefined unless a restore is waiting to be checked. It changes nothing, here or at a provider. */
  async compare(): Promise<Comparison | undefined> {
    const restore = this.operations.lastKnown.unchecked;
    if (!restore) return undefined;
    const range = { from: restore.backupAt - MARGIN_MS, to: this.clock.now() + MARGIN_MS };
    const differences: Difference[] = [];
    const providers: readonly Provider[] = this.providers.all;
    for (const provider of providers.filter(canList)) {
      for await (const page of pagesOf(provider, range)) {
        const found = await Promise.all(page.map((record) => this.differenceOf(provider.name, record)));
        differences.push(...found.flat());
      }
    }
    const uncompared = providers.filter((provider) => !canList(provider)).map(({ name }) => name);
    return { ...restore, differences: differences.sort((a, b) => a.at - b.at), uncompared };
  }

  /** `accepted` is the number of differences that the operator saw, so that none is accepted unseen. */
  async resume(accepted: number | undefined, origin: Origin): Promise<void> {
    const comparison = await this.compare();
    if (!comparison) return this.operations.resume(undefined, origin);
    const { restoredAt, differences, uncompared } = comparison;
    if (accepted !== differences.length) {
      throw new Refusal(
        'conflict',
        'restore_unchecked',
        `The service was restored, and differs from its providers in ${differences.length} places. ` +
          `Go through \`countersign compare\`, then give --accept ${differences.length}.`,
      );
    }
    for (const difference of differences) if (difference.kind === 'charge') await this.countLost(difference, origin);
    await this.operations.resume({ restoredAt, differences: differences.length, uncompared }, origin);
  }

  private async differenceOf(provider: string, record: ListedRecord): Promise<Difference[]> {
    const { kind, paymentId = '', refundId, providerRef, amountMinor, currency, createdAt: at, outcome } = record;
    const userKey = userKeyOfId(paymentId, PAYMENT_ID.prefix);
    if (userKey === undefined || outcome.status === 'failed' || outcome.status === 'cancelled') return [];
    const inLog = await this.ledger.read(userStream(userKey), (stream) => unexplained(stream, paymentId, record));
    if (inLog === undefined) return [];
    return this.users.named([
      { userKey, provider, kind, paymentId, refundId, providerRef, amountMinor, currency, at, inLog },
    ]);
  }

  private countLost(
    { paymentId, provider, providerRef, amountMinor, currency, at }: Difference,
    origin: Origin,
  ): Promise<void> {
    const input = { lostPaymentId: paymentId, provider, providerRef, amountMinor, currency, chargedAt: at };
    const stream = userStream(userKeyOfId(paymentId) ?? '');
    return this.ledger.transact({ stream, decider: recordLostCharge, input, origin });
  }
}

async function* pagesOf(
  provider: Listing,
  range: Pick<RecordQuery, 'from' | 'to'>,
): AsyncGenerator<readonly ListedRecord[]> {
  for (const kind of ['charge', 'refund'] as const) {
    let cursor: string | undefined;
    do {
      const page = await provider.list({ kind, ...range, cursor });
      yield page.items;
      cursor = page.nextCursor;
    } while (cursor !== undefined);
  }
}

/** What the log says instead, unless it has the record already or recovery will fetch it. */
function unexplained(
  stream: StreamView,
  paymentId: string,
  { kind, refundId, providerRef }: ListedRecord,
): string | undefined {
  const payment = findPayment(stream, paymentId);
  if (payment?.outsideRefunds?.some((known) => known.providerRef === providerRef && !known.failed)) return undefined;
  const { status = 'absent' } =
    (kind === 'charge' ? payment : payment?.refunds.find((refund) => refund.refundId === refundId)) ?? {};
  return ['processing', 'executed', 'refunded'].includes(status) ? undefined : status;
}
