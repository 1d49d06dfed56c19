import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { HealthReport } from '#oversight/operations';
import { grantMandate, run, scrape, signIn } from '../operations/support.js';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { Payer, PIN, stockDirectory } from '../support/payer.js';
import { eventually, type Service } from '../support/service.js';

export const healthOf = (service: Service) => service.call<HealthReport>(service.keys.admin, 'GET /v1/health');

/** Runs `work` while the segments are gone, or only the one at `index`. */
export async function without(folder: string, work: () => Promise<unknown>, index?: number) {
  const path = index === undefined ? folder : join(folder, readdirSync(folder).sort()[index]!);
  renameSync(path, `${path}.aside`);
  await work().finally(() => renameSync(`${path}.aside`, path));
}

/** Archives a user with one of everything that can be stopped, loses the archive, and stops it all from a new process. */
export async function expectStopsWithoutArchive(service: Service, folder: string, archiveAll: () => Promise<unknown>) {
  const { admin, app } = service.keys;
  await Promise.all([stockDirectory(service), saveAgent(service, 'coach')]);
  const key = await service.call<{ id: string }>(admin, 'POST /v1/keys', { role: 'finance', name: 'Leaked' });
  const payer = await Payer.regular(service);
  await payer.enrolPin();
  await payer.useMethod('succeed');
  const [mandateId, errand] = [await grantMandate(payer), await Errand.open(service, {}, payer)];
  const { grantId } = await errand.grant([STEPS]);
  const waiting = await payer.pay(300, { merchantId: 'books' });
  await run(service, 'pause');
  await run(service, 'resume');
  await signIn(service, payer);
  await service.stop();
  await archiveAll();

  await without(folder, async () => {
    await service.start();
    await service.call(undefined, 'GET /readyz');
    const problems = [expect.stringMatching(/archive.*is missing/)];
    expect(await healthOf(service)).toMatchObject({ ready: true, archiveReadable: false, problems });
    expect(await scrape(service)).toMatchObject({ 'countersign_store_up{store="archive"}': 0 });
    expect((await payer.send(payer.body(101))).body.code).toBe('archive_damaged');

    await payer.call('GET /v1/me');
    await payer.call(`DELETE /v1/grants/${grantId}`);
    await payer.call(`POST /v1/mandates/${mandateId}/revoke`);
    await payer.call(`POST /v1/payments/${waiting.id}/decline`);
    await errand.end();
    await (await signIn(service, payer)).call('POST /v1/me/freeze');
    await service.call(app, `DELETE /v1/users/${payer.userId}/payment-method`);
    await service.call(app, `DELETE /v1/users/${payer.userId}/sessions`);
    await service.call(admin, 'POST /v1/agents/coach/disable');
    await run(service, 'keys', 'revoke', key.id);
    await run(service, 'pause');
    await eventually(async () => expect((await healthOf(service)).pausedAt).not.toBeNull());
    expect((await payer.request('GET /v1/me')).status).toBe(401);
    const returning = await signIn(service, payer);
    expect((await returning.request('POST /v1/me/unfreeze', { factor: PIN })).body.code).toBe('archive_damaged');
  });

  await eventually(async () => expect(await healthOf(service)).toMatchObject({ archiveReadable: true, problems: [] }));
  await run(service, 'resume');
  const refused = await eventually(() => payer.pay(102));
  expect(refused.reasons.map(({ code }) => code)).toContain('user_frozen');
  expect((await (await signIn(service, payer)).get(waiting)).status).toBe('declined');
  expect(await service.cli('audit', 'replay')).toMatchObject({ code: 0 });
}
