import { hash, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { ApiKeys } from '#context/identity';
import { Refusal } from '#core/refusal';
import { SECOND_MS } from '#core/time';
import { Admission } from '../admission.js';
import { Health, type HealthReport } from '../queries/health.js';
import { OperationsOptions } from '../options.js';
import { ObservedLedger, type LabelCounts } from './observed-ledger.js';

export const METRICS_CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const LATENCY_BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

type Sample = readonly [labels: Record<string, string>, value: number | boolean];

/** What Prometheus scrapes. No label holds an id, an amount or anything that a caller chose. */
@Injectable()
export class Metrics {
  private readonly persistent = new Registry();
  private readonly latency = new Histogram({
    name: 'countersign_http_request_duration_seconds',
    help: 'Time from the start of a request to the end of its reply.',
    labelNames: ['method', 'route', 'status'],
    buckets: LATENCY_BUCKETS_SECONDS,
    registers: [this.persistent],
  });
  private watchingProcess = false;

  constructor(
    private readonly ledger: ObservedLedger,
    private readonly health: Health,
    private readonly keys: ApiKeys,
    private readonly admission: Admission,
    private readonly options: OperationsOptions,
  ) {}

  /** `route` is the pattern, never the path. */
  timeRequest(method: string, route: string, status: number, seconds: number): void {
    this.latency.observe({ method, route, status }, seconds);
  }

  /** A scrape needs METRICS_TOKEN or an admin key. It is answered while the stores are down. */
  async scrape(authorization: string | undefined): Promise<string> {
    if (!this.mayScrape(/^bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? ''))
      throw new Refusal(
        'unauthenticated',
        'unauthenticated',
        'Metrics need METRICS_TOKEN or an admin key as the bearer.',
      );
    // Watching the event loop and the collector has a cost, which a process that is never scraped is spared.
    if (!this.watchingProcess) collectDefaultMetrics({ register: this.persistent });
    this.watchingProcess = true;
    const current = new Registry();
    addCounters(current, this.ledger);
    addGauges(current, await this.health.report());
    return Registry.merge([current, this.persistent]).metrics();
  }

  private mayScrape(token: string): boolean {
    const { METRICS_TOKEN } = this.options.values;
    const digest = (text: string): Buffer => hash('sha256', text, 'buffer');
    if (METRICS_TOKEN !== undefined && timingSafeEqual(digest(token), digest(METRICS_TOKEN))) return true;
    const holder = this.keys.authenticate(token, true);
    return holder?.role === 'admin' && !this.admission.isSuspended(holder);
  }
}

function addCounters(registry: Registry, { decisions, reasons, events, alerts, indexFaults }: ObservedLedger): void {
  const add = (name: string, help: string, labelNames: string[], counts: LabelCounts): void => {
    const counter = new Counter({ name: `countersign_${name}_total`, help, labelNames, registers: [registry] });
    for (const [labels, count] of counts) counter.labels(...labels.split(' ')).inc(count);
  };
  add('decisions', 'Decisions about payments.', ['outcome', 'tier'], decisions);
  add('decision_reasons', 'Reasons given. A decision can have several.', ['outcome', 'tier', 'reason'], reasons);
  add('events', 'Events that this process has recorded.', ['type'], events);
  const faults = 'Look-ups that found the key index incomplete or unreadable.';
  new Counter({ name: 'countersign_key_index_faults_total', help: faults, registers: [registry] }).inc(indexFaults);
  add('alerts', 'Alerts raised about payments.', ['code'], alerts);
}

function addGauges(registry: Registry, report: HealthReport): void {
  const add = (name: string, help: string, samples: readonly Sample[]): void => {
    // A gauge without a sample would read as zero, which means that all is well.
    if (!samples[0]) return;
    const labelNames = Object.keys(samples[0][0]);
    const gauge = new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) gauge.set(labels, Number(value));
  };
  const { stores, archiveReadable, projections, unknownOutcomes: unknown, verification } = report;
  const perProjection = (field: 'lagCommits' | 'lagSeconds' | 'rebuilding'): Sample[] =>
    (projections ?? []).map((projection) => [{ projection: projection.name }, projection[field]]);
  add('ready', 'Whether this instance can take commands.', [[{}, report.ready]]);
  const conditions = report.conditions.map(({ name, met }): Sample => [{ condition: name }, met]);
  add('ready_condition', 'Whether this condition of readiness is met.', conditions);
  add('paused', 'Whether the service is paused.', [[{}, report.pausedAt !== null]]);
  add('store_up', 'Whether this instance can read the store.', [
    [{ store: 'log' }, stores.log],
    [{ store: 'vault' }, stores.vault],
    [{ store: 'read_models' }, stores.readModels],
    ...(archiveReadable === null ? [] : [[{ store: 'archive' }, archiveReadable] as const]),
  ]);
  add('projection_lag_commits', 'Commits that the read model has not seen.', perProjection('lagCommits'));
  add('projection_lag_seconds', 'Age of the oldest commit that it has not seen.', perProjection('lagSeconds'));
  add('projection_rebuilding', 'Whether the read model is being rebuilt.', perProjection('rebuilding'));
  const { clock, damagedStreams } = report;
  const ifKnown = (value: number | null): Sample[] => (value === null ? [] : [[{}, value]]);
  add(
    'clock_offset_seconds',
    "How far this instance's clock is ahead of the database's.",
    ifKnown(clock.offsetSeconds),
  );
  add('clock_jumps', 'How often the clock has jumped since the process started.', ifKnown(clock.jumps));
  add('damaged_streams', 'Streams with a commit that is altered, missing or unreadable.', ifKnown(damagedStreams));
  if (verification) {
    const checkedAt = verification.checkedAt === null ? 0 : Date.parse(verification.checkedAt) / SECOND_MS;
    add('log_diverged', 'Whether the log contradicts what was signed.', [[{}, verification.status === 'diverged']]);
    add('log_checked_timestamp_seconds', 'When the log last extended its checkpoint, or 0.', [[{}, checkedAt]]);
  }
  if (!unknown) return;
  add('unknown_payments', 'Charges and refunds whose outcome is unknown.', [[{}, unknown.count]]);
  add('oldest_unknown_payment_seconds', 'How long the oldest has been unknown, or 0.', [[{}, unknown.oldestSeconds]]);
}
