import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { PaymentView } from '#spending/payments';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service, times } from '../support/service.js';

// A limit on the size of its files fails a process's writes part-way, as a full disk does, and needs no root.
function limitFiles({ process: server }: Service, bytes: number | 'unlimited') {
  execFileSync('prlimit', [`--pid=${server!.pid}`, `--fsize=${bytes}:`]);
}

it('refuses payments while its files cannot grow, loses none, and carries on once they can', async () => {
  const service = await Service.create();
  try {
    await stockDirectory(service);
    await changePolicy(service, NO_VELOCITY_LIMIT);
    const payers = await times(4, () => Payer.regular(service));
    limitFiles(service, statSync(join(service.data, 'log.db-wal')).size + 50_001);

    const sent = (
      await Promise.all(
        payers.map(async (payer) => {
          const attempts = [];
          while (attempts.at(-1)?.reply.status !== 503 && attempts.length < 100) {
            const body = payer.body(1);
            attempts.push({ payer, body, reply: await payer.send(body, { key: body.reference }) });
          }
          return attempts;
        }),
      )
    ).flat();
    const refused = sent.filter(({ reply }) => reply.status !== 201);
    expect(refused.map(({ reply }) => [reply.body.code, reply.headers.get('retry-after')])).toEqual(
      payers.map(() => ['log_unavailable', '1']),
    );
    expect(sent.length).toBeGreaterThan(refused.length);

    limitFiles(service, 'unlimited');
    const paid: PaymentView[] = [];
    for (const { payer, body, reply } of sent) {
      const again = await eventually(async () => {
        const { body: payment } = await payer.send(body, { key: body.reference });
        expect(payment.status).toBe('executed');
        return payment;
      });
      if (reply.status === 201) expect(again.id).toBe(reply.body.id);
      paid.push(again);
    }
    const charges = (await Promise.all(payers.map((payer) => payer.charges()))).flat();
    const charged = charges.filter(({ amountMinor }) => amountMinor === 1).map(({ paymentId }) => paymentId);
    expect(charged.sort()).toEqual(paid.map(({ id }) => id).sort());
    const listed = await eventually(() => service.all(service.keys.finance, '/v1/payments?status=executed'));
    expect(listed).toHaveLength(charges.length);

    const bundle = join(service.data, '..', 'bundle');
    expect(await service.cli('audit', 'export', '--out', bundle)).toMatchObject({ code: 0 });
  } finally {
    await service.destroy();
  }
});
