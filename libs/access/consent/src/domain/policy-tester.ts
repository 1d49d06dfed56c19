import type { DomainEvent } from '#core/ledger';
import type { DecisionComparison, BacktestStream, PolicyTester } from '#context/policy';
import { Refusal } from '#core/refusal';
import { type AccessInput, assess, type Assessment, decideAccess, Fetched } from './access.js';
import { ACCESS_POLICY } from './default-policy.js';
import type { ConsentEvent, Want } from './events.js';
import { faultOfSize, overridesOnlyIn } from './policy-change.js';
import { type AccessPolicy, faultsOfPolicy } from './policy.js';
import { wantKey } from './state.js';
import { PermissionTree } from './tree.js';

type Verdict = Assessment['verdicts'][number];

export const ACCESS_POLICY_TESTER: PolicyTester<AccessPolicy> = {
  kind: ACCESS_POLICY,
  faultsOf: (draft) => faultsOfPolicy(draft).concat(faultOfSize(draft)?.message ?? []),
  warningsOf,
  // Consent is never assumed: what users granted, declined and revoked stays as it happened.
  backtest: (stream) => (commit) => {
    const access = commit.inputFor(decideAccess);
    if (access) return backtestAccess(stream, access, commit.events);
    stream.append(commit.events);
    return [];
  },
};

function warningsOf(draft: AccessPolicy, inForce: AccessPolicy): string[] {
  const [before, after] = [new PermissionTree(inForce), new PermissionTree(draft)];
  const loosened = Object.keys(draft.nodes).flatMap((path) => {
    const [was, is] = [before.node(path)?.traits, after.node(path)?.traits];
    return [
      was && is && is.level < was.level && `${path} falls from level ${was.level} to ${is.level}`,
      was?.owner === 'user' && is?.owner === 'organisation' && `${path} would no longer need its user's consent`,
      overridesOnlyIn(draft, inForce, path).length > 0 && `${path} gains an override, which beats the denies above it`,
    ].filter((warning) => typeof warning === 'string');
  });
  const leftOut = (subject: string, section: keyof AccessPolicy): string[] =>
    Object.keys(inForce[section])
      .filter((name) => !Object.hasOwn(draft[section], name))
      .map((name) => `The ${subject} ${name} is left out`);
  return [...loosened, ...leftOut('node', 'nodes'), ...leftOut('purpose', 'purposes')];
}

/** What the draft would release is appended, so that later accesses see the grants and questions that it used up. */
function backtestAccess(
  stream: BacktestStream,
  input: AccessInput,
  recorded: readonly DomainEvent[],
): DecisionComparison[] {
  const assessment = assess(stream, input);
  if (assessment instanceof Refusal) throw assessment;
  const { verdicts, permissions } = assessment;
  const decided = decideAccess.decide(stream, preparedFor(verdicts, input));
  if (decided instanceof Refusal) throw decided;
  stream.append(decided);

  const outcomes = recordedOutcomes(recorded as readonly ConsentEvent[], 'documents' in input.subject);
  const about = { decision: 'access', id: input.accessId, agentId: permissions.requester.recipient.agentId };
  return verdicts.flatMap((verdict) => {
    const would = outcomeOf(verdict);
    const reasons = verdict.outcome === 'refused' ? [verdict.code] : [];
    // What waits for a request that was already open leaves no event, so nothing says how strong that request was.
    const waited = outcomes.get(wantKey(verdict)) ?? (verdict.outcome === 'ask' ? would : 'needs_consent');
    const before = verdict.records?.map((record) => outcomes.get(record) ?? waited);
    return [...new Set(before ?? [waited])].map((was) => ({ ...about, field: verdict.field, was, would, reasons }));
  });
}

/** An input is prepared for the verdicts foreseen at the time. A draft's verdicts may need more than was recorded. */
function preparedFor(verdicts: readonly Verdict[], input: AccessInput): AccessInput {
  const {
    accessId,
    sealedContext = '',
    requestIds = { user: `${accessId} user`, reviewer: `${accessId} reviewer` },
  } = input;
  const permitted = verdicts.filter((verdict) => verdict.outcome === 'permitted');
  const fetched = Object.fromEntries(permitted.map(({ field, range }) => [field, new Fetched(range, [])]));
  return { ...input, sealedContext, requestIds, fetched };
}

const asking = ({ strong }: { readonly strong: boolean }): string =>
  strong ? 'needs_strong_consent' : 'needs_consent';

function outcomeOf(verdict: Verdict): string {
  if (verdict.outcome === 'ask') return asking(verdict);
  return verdict.outcome === 'permitted' ? 'released' : 'denied';
}

/** The recorded outcomes by `wantKey`, or by record where documents were filtered, since each passes or fails whole. */
function recordedOutcomes(events: readonly ConsentEvent[], byRecord: boolean): Map<string, string> {
  const outcomes = new Map<string, string>();
  const note = (item: Want & { readonly records?: readonly string[] }, outcome: string): void => {
    for (const key of byRecord ? (item.records ?? []) : [wantKey(item)]) outcomes.set(key, outcome);
  };
  for (const event of events) {
    if (event.type === 'DataAccessed') for (const item of event.items) note(item, 'released');
    if (event.type === 'AccessDenied') for (const item of event.items) note(item, 'denied');
    if (event.type === 'ConsentRequested') for (const item of event.items) outcomes.set(wantKey(item), asking(item));
  }
  return outcomes;
}
