import { type Money, sameMoney } from '#core/money';
import { DAY_MS } from '#core/time';
import type { Period } from '#books/statements';
import type { Break, BreakKind, Finding, SideSays } from './breaks.js';
import type { Case, Entry, Sighting } from './cases.js';

/** How long a statement may show money as moved while we still wait to be told so. */
const UNKNOWN_PATIENCE_MS = DAY_MS;

export interface Evidence {
  readonly paymentId: string;
  readonly range: Period;
  readonly now: number;
  /** False for the host's own checkout. */
  readonly hasApi: boolean;
  /** Whether the statements that were read would have to list it. */
  isDue(entry: Entry): boolean;
  /** The payment's breaks so far. */
  readonly breaks: readonly Break[];
}

export interface Judgement {
  readonly findings: readonly Finding[];
  /** How it counts in the report, when it is in range and not a break. */
  readonly state?: 'matched' | 'inTransit' | 'unknown';
}

interface Side {
  /** The sighting that stands for the charge or refund. */
  readonly main?: Sighting;
  /** Those that moved the money again, each by a name that the other side would give it too. */
  readonly extras: ReadonlyMap<string, Sighting>;
}

const NOTHING: Side = { extras: new Map() };
const nameOf = ({ ref, label }: Sighting): string => ref ?? label;

/** A statement lists a failure as a second row, which undoes the first. */
function netted(rows: readonly Sighting[]): Sighting[] {
  const left = [...rows];
  for (const failure of rows.filter(({ standing }) => standing === 'unpaid')) {
    const undone = left.findIndex(({ standing, ref }) => standing === 'paid' && ref === failure.ref);
    if (undone >= 0) left.splice(undone, 1);
  }
  return left;
}

function sideOf({ entry, sightings }: Case, side: Sighting['side']): Side {
  const own = sightings.filter((sighting) => sighting.side === side);
  if (own.length === 0) return NOTHING;
  const seen = side === 'statement' ? netted(own) : own;
  const ours = entry?.standing === 'paid' ? entry.ref : undefined;
  const rank = (sighting: Sighting): number =>
    (sighting.standing === 'paid' ? 0 : 2) + (entry && sameMoney(sighting, entry) ? 0 : 1);
  seen.sort((a, b) => rank(a) - rank(b) || a.at - b.at || (nameOf(a) < nameOf(b) ? -1 : 1));
  const main = seen.find(({ ref }) => ref === undefined || ours === undefined || ref === ours);
  const extras = new Map<string, Sighting>();
  const copies = new Map(main ? [[nameOf(main), 1]] : []);
  for (const sighting of seen) {
    if (sighting === main || sighting.standing !== 'paid') continue;
    const copy = (copies.get(nameOf(sighting)) ?? 0) + 1;
    copies.set(nameOf(sighting), copy);
    extras.set(copy === 1 ? nameOf(sighting) : `${nameOf(sighting)}#${copy}`, sighting);
  }
  return { main, extras };
}

function says(side: SideSays | undefined): SideSays | undefined {
  return side && { standing: side.standing, amountMinor: side.amountMinor, currency: side.currency };
}

const moved = (side: SideSays | undefined): number => (side?.standing === 'paid' ? side.amountMinor : 0);

/** A kind of break, and what it leaves unaccounted for, as for a payment. */
type Fault = readonly [kind: BreakKind, difference: Money];

function gap(kind: BreakKind, entry: Entry, seen: Sighting | undefined): Fault {
  if (seen?.standing === 'paid' && seen.currency !== entry.currency)
    return [kind, { amountMinor: entry.standing === 'paid' ? 0 : seen.amountMinor, currency: seen.currency }];
  return [kind, { amountMinor: moved(seen) - moved(entry), currency: entry.currency }];
}

function contradicts(entry: Entry, provider: Sighting | undefined, seen: Sighting, now: number): boolean {
  if (entry.standing === 'paid') return seen.standing !== 'paid';
  if (seen.standing !== 'paid') return false;
  if (entry.standing === 'unknown')
    return seen.side === 'statement' && provider === undefined && now > entry.at + UNKNOWN_PATIENCE_MS;
  // A refund can fail weeks later. The row that undoes it is then on a later statement.
  return !(entry.subject === 'refund' && provider?.standing === 'unpaid');
}

/** At most one for each charge or refund, so that no difference can be adjusted twice. */
function faultOf(entry: Entry, provider: Side, statement: Side, evidence: Evidence): Fault | undefined {
  const seen = [statement.main, provider.main].filter((sighting) => sighting !== undefined);
  const contrary = seen.find((sighting) => contradicts(entry, provider.main, sighting, evidence.now));
  if (contrary) return gap('status_differs', entry, contrary);
  const other = seen.find((sighting) => sighting.standing === 'paid' && !sameMoney(sighting, entry));
  if (other) return gap(other.currency === entry.currency ? 'amount_differs' : 'currency_differs', entry, other);
  if (entry.standing !== 'paid') return undefined;
  if (evidence.hasApi && !provider.main) return gap('missing_at_provider', entry, statement.main);
  return !statement.main && evidence.isDue(entry) ? gap('missing_in_statement', entry, undefined) : undefined;
}

/** For what the ledger does not have. Once it has been adjusted for, its failing is a break in turn. */
function strayFaultOf(one: Case, seen: readonly Sighting[], { breaks }: Evidence): Fault | undefined {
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

export function isInRange({ entry, sightings }: Case, { from, to }: Period): boolean {
  return (
    (entry !== undefined && entry.at < to && entry.until >= from) || sightings.some(({ at }) => from <= at && at < to)
  );
}

export function judge(one: Case, evidence: Evidence): Judgement {
  if (!isInRange(one, evidence.range)) return { findings: [] };
  const { subject, entry } = one;
  const [provider, statement] = [sideOf(one, 'provider'), sideOf(one, 'statement')];
  const findings: Finding[] = [];
  const add = ([kind, gapped]: Fault, reference?: string, atProvider?: Sighting, inStatement?: Sighting): void => {
    findings.push({
      kind,
      subject,
      concerns: evidence.paymentId,
      refund: entry?.refund,
      reference,
      occurredAt: (inStatement ?? atProvider ?? entry)?.at ?? evidence.now,
      sides: { ledger: says(entry), provider: says(atProvider), statement: says(inStatement) },
      difference: { amountMinor: (subject === 'refund' ? -1 : 1) * gapped.amountMinor || 0, currency: gapped.currency },
    });
  };

  const seen = [statement.main, provider.main].filter((sighting) => sighting !== undefined);
  const fault = entry ? faultOf(entry, provider, statement, evidence) : strayFaultOf(one, seen, evidence);
  if (fault) add(fault, one.reference, provider.main, statement.main);
  for (const [name, extra] of new Map([...provider.extras, ...statement.extras]))
    add(['duplicate', extra], name, provider.extras.get(name), statement.extras.get(name));

  if (findings.length > 0 || !entry || entry.standing === 'unpaid') return { findings };
  return { findings, state: entry.standing === 'unknown' ? 'unknown' : statement.main ? 'matched' : 'inTransit' };
}

export function isOf({ subject, refund, reference }: Finding, one: Case): boolean {
  if (subject !== one.subject) return false;
  if (subject === 'payment') return true;
  if (refund !== undefined) return refund === one.entry?.refund;
  return one.sightings.some((sighting) => nameOf(sighting) === reference);
}

/** It takes evidence to clear a break. A run that merely does not see it may not have looked where it is. */
export function disproves(one: Case, earlier: Finding): boolean {
  if (!isOf(earlier, one)) return false;
  const [provider, statement] = [sideOf(one, 'provider').main, sideOf(one, 'statement').main];
  switch (earlier.kind) {
    case 'missing_at_provider':
      return provider !== undefined;
    case 'missing_in_statement':
      return statement !== undefined;
    case 'missing_in_ledger':
      return one.entry !== undefined || provider?.standing === 'unpaid' || statement?.standing === 'unpaid';
    case 'status_differs':
      return [provider ?? earlier.sides.provider, statement ?? earlier.sides.statement].every(
        (side) => side === undefined || side.standing === one.entry?.standing,
      );
    default:
      return false;
  }
}
