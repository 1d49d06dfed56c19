import { type Money, sameMoney } from '#core/money';
import { DAY_MS } from '#core/time';
import type { Period } from '#books/statements';
import type { Break, BreakKind, Finding, SideState } from './breaks.js';
import type { Comparison, LedgerItem, Observation } from './matching.js';

/** How long a statement may show money as moved while we still wait to be told so. */
const MAX_UNKNOWN_MS = DAY_MS;

export interface Evidence {
  readonly paymentId: string;
  readonly range: Period;
  readonly now: number;
  /** False for the host's own checkout. */
  readonly hasApi: boolean;
  /** Whether one of the statements that were read must list the item. */
  isDue(item: LedgerItem): boolean;
  /** The payment's breaks so far. */
  readonly breaks: readonly Break[];
}

export interface Judgement {
  readonly findings: readonly Finding[];
  /** How the charge or refund counts in the report, when it is in range and not a break. */
  readonly state?: 'matched' | 'inTransit' | 'unknown';
}

interface Side {
  /** The observation that stands for the charge or refund. */
  readonly main?: Observation;
  /** The duplicates, each under a name that the other side would give it too. */
  readonly extras: ReadonlyMap<string, Observation>;
}

const NOTHING: Side = { extras: new Map() };
const nameOf = ({ ref, label }: Observation): string => ref ?? label;

/** A statement lists a failure as a second row, which undoes the first. */
function netted(rows: readonly Observation[]): Observation[] {
  const left = [...rows];
  for (const failure of rows.filter(({ standing }) => standing === 'unpaid')) {
    const undone = left.findIndex(({ standing, ref }) => standing === 'paid' && ref === failure.ref);
    if (undone >= 0) left.splice(undone, 1);
  }
  return left;
}

function sideOf({ item, observations }: Comparison, side: Observation['side']): Side {
  const own = observations.filter((observation) => observation.side === side);
  if (own.length === 0) return NOTHING;
  const seen = side === 'statement' ? netted(own) : own;
  const ours = item?.standing === 'paid' ? item.ref : undefined;
  const rank = (observation: Observation): number =>
    (observation.standing === 'paid' ? 0 : 2) + (item && sameMoney(observation, item) ? 0 : 1);
  seen.sort((a, b) => rank(a) - rank(b) || a.at - b.at || (nameOf(a) < nameOf(b) ? -1 : 1));
  const main = seen.find(({ ref }) => ref === undefined || ours === undefined || ref === ours);
  const extras = new Map<string, Observation>();
  const copies = new Map(main ? [[nameOf(main), 1]] : []);
  for (const observation of seen) {
    if (observation === main || observation.standing !== 'paid') continue;
    const copy = (copies.get(nameOf(observation)) ?? 0) + 1;
    copies.set(nameOf(observation), copy);
    extras.set(copy === 1 ? nameOf(observation) : `${nameOf(observation)}#${copy}`, observation);
  }
  return { main, extras };
}

function stateOf(side: SideState | undefined): SideState | undefined {
  return side && { standing: side.standing, amountMinor: side.amountMinor, currency: side.currency };
}

const moved = (side: SideState | undefined): number => (side?.standing === 'paid' ? side.amountMinor : 0);

/** A kind of break, and the amount that it leaves unaccounted for, with a payment's sign even for a refund. */
type Discrepancy = readonly [kind: BreakKind, difference: Money];

function gap(kind: BreakKind, item: LedgerItem, seen: Observation | undefined): Discrepancy {
  if (seen?.standing === 'paid' && seen.currency !== item.currency)
    return [kind, { amountMinor: item.standing === 'paid' ? 0 : seen.amountMinor, currency: seen.currency }];
  return [kind, { amountMinor: moved(seen) - moved(item), currency: item.currency }];
}

function contradicts(item: LedgerItem, provider: Observation | undefined, seen: Observation, now: number): boolean {
  if (item.standing === 'paid') return seen.standing !== 'paid';
  if (seen.standing !== 'paid') return false;
  if (item.standing === 'unknown')
    return seen.side === 'statement' && provider === undefined && now > item.at + MAX_UNKNOWN_MS;
  // A refund can fail weeks later. The row that undoes it is then on a later statement.
  return !(item.subject === 'refund' && provider?.standing === 'unpaid');
}

/** A charge or refund has at most one discrepancy, so that no difference can be adjusted twice. */
function discrepancyOf(item: LedgerItem, provider: Side, statement: Side, evidence: Evidence): Discrepancy | undefined {
  const seen = [statement.main, provider.main].filter((observation) => observation !== undefined);
  const contrary = seen.find((observation) => contradicts(item, provider.main, observation, evidence.now));
  if (contrary) return gap('status_differs', item, contrary);
  const other = seen.find((observation) => observation.standing === 'paid' && !sameMoney(observation, item));
  if (other) return gap(other.currency === item.currency ? 'amount_differs' : 'currency_differs', item, other);
  if (item.standing !== 'paid') return undefined;
  if (evidence.hasApi && !provider.main) return gap('missing_at_provider', item, statement.main);
  return !statement.main && evidence.isDue(item) ? gap('missing_in_statement', item, undefined) : undefined;
}

/** Judges a charge or refund that the ledger lacks. If it fails after it was adjusted for, that is a new break. */
function unbookedDiscrepancyOf(
  one: Comparison,
  seen: readonly Observation[],
  { breaks }: Evidence,
): Discrepancy | undefined {
  const [first] = seen;
  if (!first) return undefined;
  const { amountMinor, currency } = first;
  if (seen.every(({ standing }) => standing !== 'unpaid'))
    return moved(first) > 0 ? ['missing_in_ledger', { amountMinor, currency }] : undefined;
  const adjusted = breaks.some(
    ({ facts, adjustment }) => adjustment && facts.kind === 'missing_in_ledger' && isOf(facts, one),
  );
  return adjusted ? ['status_differs', { amountMinor: -amountMinor, currency }] : undefined;
}

export function isInRange({ item, observations }: Comparison, { from, to }: Period): boolean {
  return (
    (item !== undefined && item.at < to && item.until >= from) || observations.some(({ at }) => from <= at && at < to)
  );
}

export function judge(one: Comparison, evidence: Evidence): Judgement {
  if (!isInRange(one, evidence.range)) return { findings: [] };
  const { subject, item } = one;
  const [provider, statement] = [sideOf(one, 'provider'), sideOf(one, 'statement')];
  const findings: Finding[] = [];
  const add = (
    [kind, gapped]: Discrepancy,
    reference?: string,
    atProvider?: Observation,
    inStatement?: Observation,
  ): void => {
    findings.push({
      kind,
      subject,
      concerns: evidence.paymentId,
      refund: item?.refund,
      reference,
      occurredAt: (inStatement ?? atProvider ?? item)?.at ?? evidence.now,
      sides: { ledger: stateOf(item), provider: stateOf(atProvider), statement: stateOf(inStatement) },
      difference: { amountMinor: (subject === 'refund' ? -1 : 1) * gapped.amountMinor || 0, currency: gapped.currency },
    });
  };

  const seen = [statement.main, provider.main].filter((observation) => observation !== undefined);
  const discrepancy = item
    ? discrepancyOf(item, provider, statement, evidence)
    : unbookedDiscrepancyOf(one, seen, evidence);
  if (discrepancy) add(discrepancy, one.reference, provider.main, statement.main);
  for (const [name, extra] of new Map([...provider.extras, ...statement.extras]))
    add(['duplicate', extra], name, provider.extras.get(name), statement.extras.get(name));

  if (findings.length > 0 || !item || item.standing === 'unpaid') return { findings };
  return { findings, state: item.standing === 'unknown' ? 'unknown' : statement.main ? 'matched' : 'inTransit' };
}

export function isOf({ subject, refund, reference }: Finding, one: Comparison): boolean {
  if (subject !== one.subject) return false;
  if (subject === 'payment') return true;
  if (refund !== undefined) return refund === one.item?.refund;
  return one.observations.some((observation) => nameOf(observation) === reference);
}

/** Clearing a break takes evidence, since a run that does not find it again may have read another range. */
export function disproves(one: Comparison, earlier: Finding): boolean {
  if (!isOf(earlier, one)) return false;
  const [provider, statement] = [sideOf(one, 'provider').main, sideOf(one, 'statement').main];
  switch (earlier.kind) {
    case 'missing_at_provider':
      return provider !== undefined;
    case 'missing_in_statement':
      return statement !== undefined;
    case 'missing_in_ledger':
      return one.item !== undefined || provider?.standing === 'unpaid' || statement?.standing === 'unpaid';
    case 'status_differs':
      return [provider ?? earlier.sides.provider, statement ?? earlier.sides.statement].every(
        (side) => side === undefined || side.standing === one.item?.standing,
      );
    default:
      return false;
  }
}
