import { text } from 'node:stream/consumers';
import { type INestApplicationContext, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import {
  type CalendarSettings,
  type ExportFormatName,
  Journal,
  JournalExport,
  journalProjection,
  type Selection,
} from '#books/journal';
import { ClosePeriods, Periods, SetCalendar } from '#books/periods';
import { ReconciliationSearch, RequestReconciliation } from '#books/reconciliation';
import { Configuration, type DomainEvent, Ledger, systemOrigin, userKeyOfId, userStream } from '#core/ledger';
import { ProjectionRunner, ReadModels } from '#core/projections';
import { Settings } from '#core/settings';
import { closeStores, openStores, type Stores } from '#core/stores';
import { createServices } from '#server';
import { Clock } from '#core/time';
import { recordCharge } from '#spending/payments';
import type { Movement } from '../../libs/books/journal/src/domain/postings.js';
import { closingOf } from '../support/books.js';
import { scratchFolder } from '../support/scratch.js';

export const ORIGIN = systemOrigin('test');
const STRIPE = { provider: 'stripe', account: 'acct_1', sandbox: false };

const hex = (count: number) => count.toString(16).padStart(24, '0');

class SetClock extends Clock {
  at = Date.parse('2026-01-01T00:00Z');

  override now() {
    return this.at;
  }
}

/** The services in this process, on a clock that the test sets, with events put straight into the log. */
export class JournalRig {
  readonly journal: Journal;
  readonly periods: Periods;
  private readonly runner: ProjectionRunner;
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private payments = 0;

  private constructor(
    readonly app: INestApplicationContext,
    private readonly stores: Stores,
    private readonly clock: SetClock,
    private readonly removeData: () => void,
  ) {
    this.journal = app.get(Journal);
    this.periods = app.get(Periods);
    // The others would fail on events without the rest of their payment.
    const projections = app.get(ReadModels).projections.filter(({ name }) => /^(journal|reconciliation)$/.test(name));
    this.runner = new ProjectionRunner(
      new ReadModels(stores.readModels, projections, stores.log),
      stores.log,
      new Clock(),
    );
    this.running = this.runner.run(this.stopping.signal);
  }

  static async start(env: Record<string, string> = {}) {
    Logger.overrideLogger(['error']);
    const folder = scratchFolder();
    const settings = new Settings({
      DATA_DIR: folder.path,
      MASTER_KEY: Buffer.alloc(32, 1).toString('base64'),
      ...env,
    });
    const stores = await openStores(settings, { create: true });
    const clock = new SetClock();
    return new JournalRig(await createServices(stores, settings, { clock }), stores, clock, folder.remove);
  }

  async stop() {
    this.stopping.abort();
    await this.running;
    await this.app.close();
    await closeStores(this.stores);
    this.removeData();
  }

  async at(time: string | number) {
    this.clock.at = new Date(time).getTime();
    await this.app.get(Configuration).refresh();
  }

  setCalendar(settings: CalendarSettings) {
    return this.app.get(CommandBus).execute(new SetCalendar(settings, ORIGIN));
  }

  async close(period: string) {
    await this.app.get(CommandBus).execute(new ClosePeriods({ periods: [period] }, ORIGIN));
    return this.periods.report(period);
  }

  async requestReconciliation() {
    await this.app.get(CommandBus).execute(new RequestReconciliation({ provider: 'external' }, ORIGIN));
    await this.app.get(ReconciliationSearch).runs({});
  }

  rebuild() {
    return this.runner.rebuild([journalProjection]);
  }

  record(stream: string, ...events: (DomainEvent & Record<string, unknown>)[]) {
    const decider = { name: recordCharge.name, decide: () => events };
    return this.app.get(Ledger).transact({ stream, decider, input: {}, origin: ORIGIN });
  }

  async pay(amountMinor: number, { user = 1, ...fields }: { user?: number } & Record<string, unknown> = {}) {
    const paymentId = `pay_${hex(user)}_${hex(++this.payments)}`;
    const about = {
      merchantId: 'video',
      agentId: 'assistant',
      provider: 'stripe',
      providerRef: 'pi_1',
      sandbox: false,
    };
    await this.follow(paymentId, { type: 'Executed', amountMinor, ...about, ...fields });
    return paymentId;
  }

  follow(paymentId: string, ...events: (DomainEvent & Record<string, unknown>)[]) {
    const whole = events.map((event) => ({
      paymentId,
      currency: 'CNY',
      refundId: 'ref_1',
      disputeId: 'du_1',
      ...event,
    }));
    return this.record(userStream(userKeyOfId(paymentId)!), ...whole);
  }

  statement(time: string, ...rows: (Partial<Movement> & Pick<Movement, 'kind'>)[]) {
    const empty = {
      occurredAt: Date.parse(time),
      currency: 'CNY',
      count: 1,
      grossMinor: 0,
      feeMinor: 0,
      deductionMinor: 0,
    };
    const movements = rows.map((row) => ({ ...empty, ...row }));
    return this.record('finance-test', {
      type: 'StatementMovementsPosted',
      ...STRIPE,
      statementId: 'stm_1',
      movements,
    });
  }

  adjust(amountMinor: number, fields: object) {
    return this.record('finance-test', {
      type: 'AdjustmentPosted',
      ...STRIPE,
      breakId: 'brk_1',
      currency: 'CNY',
      amountMinor,
      ...fields,
    });
  }

  /** Those that are not zero, keyed as `bank CNY`. */
  async closing(selection: Selection = {}) {
    return closingOf((await this.journal.balances(selection)).accounts);
  }

  async export(format: ExportFormatName, selection: Selection = {}) {
    return text((await this.app.get(JournalExport).open(format, selection)).content);
  }
}
