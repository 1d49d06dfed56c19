import type { BreakView, RunView, StatementView } from '#books/reconciliation';
import { shiftedBy } from '../support/movable-clock.js';
import { eventually, type Service } from '../support/service.js';

export async function restartShifted(service: Service, ms: number) {
  await service.stop();
  Object.assign(service.env, shiftedBy(ms));
  await service.start();
}

/** What a person in finance does. */
export class Desk {
  constructor(readonly service: Service) {}

  call<Body = object>(route: string, body?: unknown) {
    return this.service.call<Body>(this.service.keys.finance, route, body);
  }

  request<Body = object>(route: string, body?: unknown) {
    return this.service.request<Body>(this.service.keys.finance, route, body);
  }

  async upload(file: string | Buffer, query: Record<string, string> = {}, type = 'text/csv') {
    const response = await fetch(`${this.service.url}/v1/statements?${new URLSearchParams(query).toString()}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.service.keys.finance}`, 'content-type': type },
      body: typeof file === 'string' ? file : new Uint8Array(file),
    });
    return {
      status: response.status,
      body: (await response.json()) as StatementView & { code?: string; detail?: string },
    };
  }

  async importAndReconcile(file: string | Buffer, query?: Record<string, string>) {
    const { status, body } = await this.upload(file, query);
    if (status >= 300) throw new Error(`The upload answered ${status} ${JSON.stringify(body)}`);
    return { statement: body, report: await this.report(body.reconciliationId) };
  }

  async reconcile(request: object) {
    return this.report((await this.call<RunView>('POST /v1/reconciliations', request)).id);
  }

  report(runId: string | undefined) {
    return eventually(async () => {
      const { report, status } = await this.call<RunView>(`GET /v1/reconciliations/${runId}`);
      if (!report) throw new Error(`The run is ${status}\n${this.service.log}`);
      return report;
    }, 60_000);
  }

  breaks(query = 'status=open') {
    return this.service.all<BreakView>(this.service.keys.finance, `/v1/breaks?${query}`);
  }

  statements() {
    return this.service.all<StatementView>(this.service.keys.finance, '/v1/statements');
  }

  async events<Event>(stream: string) {
    const commits = await this.service.all<{ events: Event[] }>(
      this.service.keys.auditor,
      `/v1/audit/trail?stream=${stream}`,
    );
    return commits.reverse().flatMap(({ events }) => events);
  }

  /** A sum over all that statements have posted to the journal. */
  async posted(field: 'count' | 'feeMinor' | 'grossMinor') {
    const events = await this.events<{ movements: Record<typeof field, number>[] }>('finance-movements');
    return events.flatMap(({ movements }) => movements).reduce((sum, movement) => sum + movement[field], 0);
  }
}

export const described = (breaks: BreakView[]) =>
  breaks
    .map(({ kind, subject, paymentId, difference }) => `${kind} ${subject} ${paymentId} ${difference.amountMinor}`)
    .sort();

export const STRIPE_HEADER =
  'balance_transaction_id,created_utc,currency,gross,fee,reporting_category,source_id,payment_intent_id,' +
  'payment_metadata[paymentId],refund_metadata[refundId]';

export interface Line {
  id: string;
  at: number;
  amountMinor: number;
  currency?: string;
  category?: string;
  source?: string;
  intent?: string;
  paymentId?: string;
  refundId?: string;
}

export const FEE_MINOR = 2;

/** A row of an itemized report. Each has the same fee. */
export function reportLine({
  id,
  at,
  amountMinor,
  currency = 'cny',
  category = 'charge',
  source,
  intent,
  paymentId,
  refundId,
}: Line) {
  const amounts = [amountMinor, FEE_MINOR].map((minor) => (minor / 100).toFixed(2));
  return [id, new Date(at).toISOString(), currency, ...amounts, category, source, intent, paymentId, refundId].join(
    ',',
  );
}

export const reportOf = (lines: Line[]) => [STRIPE_HEADER, ...lines.map(reportLine), ''].join('\n');
