import type { Decider, ForeignEvent, Slice } from '#core/ledger';
import { FINANCE_STREAMS, type Movement, type ProviderAccount, type StatementMovementsPosted } from '#books/journal';

export const MOVEMENTS_STREAM = `${FINANCE_STREAMS}movements`;

/** All of an account's imported rows of one UTC day, summed. */
export interface DayTotals extends ProviderAccount {
  readonly day: number;
  /** The moment within the UTC day at which the journal's day changes. */
  readonly midnight: number;
  /** Rows are never removed, so totals of fewer rows than have been posted are out of date. */
  readonly rowCount: number;
  readonly statementId: string;
  readonly movements: readonly Movement[];
}

type Posted = StatementMovementsPosted & Pick<DayTotals, 'day' | 'rowCount'>;

const keyOf = ({ provider, account, day }: ProviderAccount & { day: number }): string =>
  `${provider} ${account} ${day}`;

export const movementsSlice: Slice<null, Posted | ForeignEvent> = {
  name: 'statement-movements',
  version: 1,
  streams: MOVEMENTS_STREAM,
  initial: () => null,
  evolve: () => undefined,
  keysOf: (event) => (event.type === 'StatementMovementsPosted' ? [keyOf(event)] : undefined),
};

type Sum = { -readonly [Field in keyof Movement]: Movement[Field] };

/** Sums by currency, kind, whose sales they are, and side of midnight. */
export class MovementSums {
  private readonly sums = new Map<string, Sum>();

  constructor(readonly midnight: number) {}

  add(movement: Movement, sign = 1): void {
    const { occurredAt, currency, kind, otherSales } = movement;
    const key = `${currency} ${kind} ${Number(otherSales === true)} ${Number(occurredAt < this.midnight)}`;
    let sum = this.sums.get(key);
    if (!sum) {
      sum = { occurredAt, currency, kind, otherSales, count: 0, grossMinor: 0, feeMinor: 0, deductionMinor: 0 };
      this.sums.set(key, sum);
    }
    sum.occurredAt = Math.max(sum.occurredAt, occurredAt);
    sum.count += sign * movement.count;
    sum.grossMinor += sign * movement.grossMinor;
    sum.feeMinor += sign * movement.feeMinor;
    sum.deductionMinor += sign * movement.deductionMinor;
  }

  get movements(): Movement[] {
    return [...this.sums.values()].filter((sum) => sum.count || sum.grossMinor || sum.feeMinor || sum.deductionMinor);
  }
}

/** Posts what the totals hold beyond what has been posted, so that no row is booked twice however runs overlap. */
export const postMovements: Decider<DayTotals, Posted> = {
  name: 'PostStatementMovements',
  decide(stream, { midnight, movements: totals, ...about }) {
    const earlier = stream.recall(keyOf(about)).map(({ event }) => event as Posted);
    if (earlier.some(({ rowCount }) => rowCount > about.rowCount)) return [];
    const difference = new MovementSums(midnight);
    for (const movement of totals) difference.add(movement);
    for (const movement of earlier.flatMap(({ movements }) => movements)) difference.add(movement, -1);
    const { movements } = difference;
    return movements.length === 0 ? [] : [{ type: 'StatementMovementsPosted', ...about, movements }];
  },
};
