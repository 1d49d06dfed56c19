import { writeFileSync } from 'node:fs';
import { Settings } from '#core/settings';
import type { PaymentView } from '#spending/payments';
import { DAY_MS } from '#core/time';
import { archive, tiered } from '#oversight/retention';
import { FEATURES } from '#server';
import { clockAt, inStores } from '../fixtures/fixture.js';
import { beside, run, signIn } from '../operations/support.js';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { countersign, eventually, Service } from '../support/service.js';

const WORDS = '帮我续费视频会员，15元';
const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';

export const daysAgo = (days: number) => clockAt(Date.now() - days * DAY_MS);

export const settingsOf = ({ env, data }: Service) => new Settings({ LOG_LEVEL: 'error', ...env, DATA_DIR: data });

/** As `countersign archive run` does, without the cost of a process. Returns how many segments it made. */
export function archiveAllOf({ data }: Service, ARCHIVE_AFTER_DAYS = '0') {
  return inStores(data, async ({ log }) => {
    const segments = [];
    const settings = new Settings({ DATA_DIR: data, ARCHIVE_AFTER_DAYS });
    for await (const segment of archive(settings, tiered(log), FEATURES.slices, Date.now())) segments.push(segment);
    return segments.length;
  });
}

/** What a deployment did and answered 100 days ago, and the checks that all of it still holds. */
export class History {
  private constructor(
    /** Stopped. */
    readonly service: Service,
    readonly payer: Payer,
    readonly payment: PaymentView,
    private readonly request: object,
    private readonly answers: Map<string, unknown>,
  ) {}

  /** Its configuration is in a first segment already, so that a user's commits get one of their own. */
  static async make() {
    const service = await Service.create({ env: daysAgo(100) });
    return History.record(service).finally(() => service.stop());
  }

  private static async record(service: Service) {
    await Promise.all([stockDirectory(service), saveAgent(service, 'coach')]);
    await archiveAllOf(service);
    const payer = await Payer.regular(service);
    const request = payer.body(1_500, { utterance: WORDS });
    const headers = { traceparent: `00-${TRACE_ID}-00f067aa0ba902b7-01` };
    const { body: payment } = await payer.send(request, { key: 'old', headers });
    await payer.confirm(payment);
    expect((await payer.refund(payment, 500, { key: 'old' })).body.status).toBe('refunded');
    const errand = await Errand.open(service, {}, payer);
    await errand.grant([STEPS]);
    await errand.read([STEPS]);
    await errand.end();

    const answers = new Map<string, unknown>();
    for (const path of [
      `/v1/payments/${payment.id}/events`,
      `/v1/traces/${TRACE_ID}`,
      `/v1/audit/trail?traceId=${TRACE_ID}`,
      `/v1/audit/accesses?userId=${payer.userId}`,
    ]) {
      const items = await eventually(() => service.all(service.keys.auditor, path));
      expect(items).not.toEqual([]);
      answers.set(path, items);
    }
    const { note } = await service.call<{ note: string }>(service.keys.auditor, 'GET /v1/audit/checkpoints/latest');
    writeFileSync(beside(service, 'checkpoint'), note);
    return new History(service, payer, payment, request, answers);
  }

  /** The same deployment today, not yet started. */
  today(env: Record<string, string> = {}, data = this.service.data) {
    return new Service(data, this.service.keys, env);
  }

  async expectSameAnswers(service: Service) {
    for (const [path, items] of this.answers)
      expect(await eventually(() => service.all(service.keys.auditor, path))).toEqual(items);
    const payer = await signIn(service, this.payer);
    expect(await payer.get(this.payment)).toMatchObject({ status: 'executed', utterance: WORDS, refundedMinor: 500 });
    const listed = await eventually(() => service.all(service.keys.finance, `/v1/payments?userId=${payer.userId}`));
    expect(listed).toContainEqual(expect.objectContaining({ id: this.payment.id, refundedMinor: 500 }));
  }

  async expectIdempotency(service: Service) {
    const payer = new Payer(service, this.payer.userId, '');
    const replay = await payer.send(this.request, { key: 'old' });
    expect([replay.body.id, replay.headers.get('idempotent-replayed')]).toEqual([this.payment.id, 'true']);
    expect((await payer.send(payer.body(200), { key: 'old' })).status).toBe(422);
    expect((await payer.refund(this.payment, 500, { key: 'old' })).headers.get('idempotent-replayed')).toBe('true');
    expect((await payer.charges()).map(({ amountMinor }) => amountMinor).sort()).toEqual([100, 1_500]);
  }

  /** It changes the payment, so it comes last. */
  async expectRefundOfTheRest(service: Service) {
    const payer = await signIn(service, this.payer);
    expect((await payer.refund(this.payment, 1_001)).body.code).toBe('refund_exceeds_payment');
    expect((await payer.refund(this.payment, 1_000)).body.status).toBe('refunded');
    expect(await payer.get(this.payment)).toMatchObject({ status: 'refunded', refundedMinor: 1_500 });
    expect((await payer.pay(200)).status).toBe('executed');
  }

  /** A receipt and a bundle verify offline, and the bundle extends the checkpoint of 100 days ago. */
  async expectProofs(service: Service) {
    const { auditor } = service.keys;
    const { key } = await service.call<{ key: string }>(undefined, 'GET /v1/audit/key');
    const receipt = await eventually(() => service.call(auditor, `GET /v1/payments/${this.payment.id}/receipt`));
    const [file, bundle, held] = ['receipt.json', 'bundle', 'checkpoint'].map((name) => beside(this.service, name));
    writeFileSync(file!, JSON.stringify(receipt));
    await run(service, 'audit', 'export', '--out', bundle!, '--checkpoint', held!);
    for (const args of [[file!], [bundle!, '--checkpoint', held!]])
      expect(await countersign(['audit', 'verify', ...args, '--key', key])).toMatchObject({ code: 0, stderr: '' });
  }
}
