import { type Answer, type DecisionRequest, type DomainEvent, Ledger, type SpanFields, type Spans } from '#core/ledger';
import { ALERT_CODES, type PaymentEvent, type Verdict } from '#spending/payments';

const OUTCOMES: Readonly<Record<string, string | undefined>> = {
  PaymentAuthorized: 'authorized',
  ConfirmationRequested: 'needs_confirmation',
  PaymentRejected: 'rejected',
} satisfies Partial<Record<PaymentEvent['type'], string>>;

/** Plain counts by label values, joined with spaces. They cost far less to raise than a labelled Prometheus counter. */
export class LabelCounts extends Map<string, number> {
  raise(labels: string): void {
    this.set(labels, (this.get(labels) ?? 0) + 1);
  }
}

/** Counts what this process has recorded, once it is synced, and gives each command a span. */
export class ObservedLedger extends Ledger {
  readonly events = new LabelCounts();
  readonly decisions = new LabelCounts();
  readonly reasons = new LabelCounts();
  /** Each starts at zero, or Prometheus would see no increase when the first one is raised. */
  readonly alerts = new LabelCounts(ALERT_CODES.map((code) => [code, 0]));

  constructor(
    private readonly spans: Spans,
    ...parts: ConstructorParameters<typeof Ledger>
  ) {
    super(...parts);
  }

  override transact<Input, Result = void>(command: DecisionRequest<Input>, answer?: Answer<Result>): Promise<Result> {
    if (!this.spans.areRecorded) return super.transact(command, answer);
    // A batch that conflicts is decided again, so only the last answer's events were recorded.
    let decided: readonly DomainEvent[] = [];
    const noting: Answer<Result> = (stream, events) => {
      decided = events;
      return answer?.(stream, events) as Result;
    };
    const describe = (): SpanFields => describeDecision(decided);
    const step = { name: `decide ${command.decider.name}`, origin: command.origin, describe };
    return this.spans.around(step, () => super.transact(command, noting));
  }

  protected override onRecorded(events: readonly DomainEvent[]): void {
    for (const event of events) this.count(event);
  }

  private count(event: DomainEvent): void {
    this.events.raise(event.type);
    if (event.type === 'AlertRaised') this.alerts.raise((event as DomainEvent & { code: string }).code);
    const outcome = OUTCOMES[event.type];
    if (outcome === undefined) return;
    const { tier, reasons } = event as DomainEvent & Verdict;
    this.decisions.raise(`${outcome} ${tier}`);
    for (const { code } of reasons) this.reasons.raise(`${outcome} ${tier} ${code}`);
  }
}

function describeDecision(events: readonly DomainEvent[]): SpanFields {
  const verdict = events.find(({ type }) => type in OUTCOMES) as (DomainEvent & Verdict) | undefined;
  return {
    events: events.map(({ type }) => type).join(' '),
    outcome: verdict && OUTCOMES[verdict.type],
    tier: verdict?.tier,
    reasons: verdict?.reasons.map(({ code }) => code).join(' '),
  };
}
