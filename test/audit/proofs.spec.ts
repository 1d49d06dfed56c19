import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckpointView, ConsistencyView, InclusionView, VerificationStatus } from '#oversight/notary';
import type { CommitView } from '#oversight/trail';
import {
  openCheckpoint,
  provesConsistency,
  provesInclusion,
  type Receipt,
  VerifierKey,
  verifyReceipt,
} from '#core/proofs';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { Payer, PIN, stockDirectory } from '../support/payer.js';
import { scratchFolder } from '../support/scratch.js';
import { countersign, eventually, Service } from '../support/service.js';

const scratch = scratchFolder();
const at = (name: string) => join(scratch.path, name);
let service: Service;
let payer: Payer;
let key: VerifierKey;
let early: CheckpointView;

const audit = <Body>(route: string) => service.call<Body>(service.keys.auditor, route);
const verify = (path: string, ...flags: string[]) =>
  countersign(['audit', 'verify', path, '--key', key.toString(), ...flags]);

async function receiptEvents(token: string, path: string) {
  const receipt = await service.call<Receipt>(token, `GET /v1/${path}/receipt?since=${early.treeSize}`);
  const { commits } = verifyReceipt(JSON.stringify(receipt), key, [openCheckpoint(early.note, key, 'It')]);
  return commits
    .flatMap(({ body }) => body.split('\n').slice(1))
    .map((line) => (JSON.parse(line) as { type: string }).type);
}

beforeAll(async () => {
  service = await Service.create({ env: { CHECKPOINT_SECONDS: '1' } });
  await Promise.all([stockDirectory(service), saveAgent(service, 'coach')]);
  key = VerifierKey.parse((await service.call<{ key: string }>(undefined, 'GET /v1/audit/key')).key);
  early = await eventually(() => audit<CheckpointView>('GET /v1/audit/checkpoints/latest'));
  writeFileSync(at('early'), early.note);
  payer = await Payer.regular(service);
});
afterAll(async () => {
  await service.destroy();
  scratch.remove();
});

it("gives a payment's whole life as a receipt, to its own user and no other", async () => {
  const payment = await payer.pay(990);
  await payer.pay(120);
  await payer.refund(payment, 90);
  const path = `payments/${payment.id}`;

  expect(await receiptEvents(payer.token, path)).toEqual(expect.arrayContaining(await payer.eventTypes(payment)));
  expect((await receiptEvents(service.keys.finance, path)).filter((type) => type === 'Executed')).toHaveLength(1);
  expect((await (await Payer.create(service)).request(`GET /v1/${path}/receipt`)).status).toBe(404);
  expect((await payer.request(`GET /v1/${path.replace(/.{6}$/, '000000')}/receipt`)).body.code).toBe(
    'payment_not_found',
  );

  const receipt = JSON.stringify(await payer.call(`GET /v1/${path}/receipt`));
  expect(receipt).not.toContain('付9.90元');
  writeFileSync(at('receipt.json'), receipt);
  expect(await verify(at('receipt.json'))).toMatchObject({ code: 0, stdout: expect.stringContaining('Refunded') });
});

it('gives receipts for a consent and for a mandate, with their revocations', async () => {
  const errand = await Errand.open(service, {}, payer);
  const { grantId, requestId } = await errand.grant([STEPS]);
  await payer.call(`DELETE /v1/grants/${grantId}`);
  for (const path of [`grants/${grantId}`, `consent-requests/${requestId}`])
    expect(await receiptEvents(payer.token, path)).toEqual(
      expect.arrayContaining(['ConsentRequested', 'ConsentGranted', 'GrantRevoked']),
    );

  const { id } = await service.call<{ id: string }>(service.keys.orchestrator, 'POST /v1/mandates', {
    userId: payer.userId,
    agentId: 'assistant',
    merchantIds: ['video'],
    currency: 'CNY',
    maxPerPaymentMinor: 900,
    budgetMinor: 9_000,
    period: 'month',
    maxCount: 9,
    expiresAt: new Date(Date.now() + 86_400_000).toISOString(),
  });
  await payer.enrolPin();
  await payer.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
  await payer.call(`POST /v1/mandates/${id}/revoke`);
  const types = await receiptEvents(service.keys.auditor, `mandates/${id}`);
  expect(types.filter((type) => type.startsWith('Mandate'))).toEqual([
    'MandateProposed',
    'MandateGranted',
    'MandateRevoked',
  ]);
});

it('publishes checkpoints by itself, and proves inclusion and consistency', async () => {
  await payer.pay(130);
  const [commit] = await service.all<CommitView>(service.keys.auditor, `/v1/audit/trail?userId=${payer.userId}`);
  const { stream, revision, hash, position } = commit!;
  await eventually(async () => {
    const [latest] = await service.all<CheckpointView>(service.keys.auditor, '/v1/audit/checkpoints?limit=2');
    expect(latest?.treeSize).toBeGreaterThanOrEqual(position);
  });

  const inclusion = `GET /v1/audit/proofs/inclusion?stream=${stream}&revision=${revision}`;
  const included = await audit<InclusionView>(inclusion);
  const signed = openCheckpoint(included.checkpoint!.note, key, 'It');
  expect([included.commitHash, provesInclusion(included.leafHash, included.index, signed, included.proof)]).toEqual([
    hash,
    true,
  ]);
  const { proof } = await audit<ConsistencyView>(
    `GET /v1/audit/proofs/consistency?from=${early.treeSize}&to=${signed.size}`,
  );
  expect(provesConsistency(openCheckpoint(early.note, key, 'It'), signed, proof)).toBe(true);

  for (const route of [
    `${inclusion}&treeSize=1`,
    `${inclusion}&treeSize=99999`,
    'GET /v1/audit/proofs/consistency?from=99999',
  ])
    expect((await service.request(service.keys.auditor, route)).body.code).toBe('tree_size_out_of_range');
  const { status, verifiedCommits } = await audit<VerificationStatus>('POST /v1/audit/verification');
  expect([status, verifiedCommits >= signed.size]).toEqual(['intact', true]);
  expect(await service.call(service.keys.admin, 'GET /metrics')).toContain('countersign_log_diverged 0');
});

it('exports beside the service, and an edited amount is caught offline', async () => {
  expect(await service.cli('audit', 'export', '--out', at('all'))).toMatchObject({ code: 0 });
  expect(await verify(at('all'), '--checkpoint', at('early'))).toMatchObject({ code: 0 });

  const piped = await countersign(['audit', 'verify', at('all'), '--key', '-'], { input: `${key.toString()}\n` });
  expect(piped).toMatchObject({ code: 0 });

  const file = join(at('all'), 'commits.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"amountMinor":990', '"amountMinor":190'));
  const { code, stdout } = await verify(at('all'), '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { intact: false, code: 'commit_changed', stream: expect.stringMatching(/^user-/) },
  ]);
});

it('keeps its key and its checkpoints through a backup and a restore, with no service running', async () => {
  await service.stop();
  expect(await service.cli('backup', '--out', at('backup'), '--include-key')).toMatchObject({ code: 0 });
  const restored = new Service(at('restored'), service.keys);
  expect(await restored.cli('restore', at('backup'))).toMatchObject({ code: 0 });

  const flags = ['--checkpoint', at('early')];
  expect(await restored.cli('audit', 'export', '--out', at('own'), '--user', payer.userId, ...flags)).toMatchObject({
    code: 0,
  });
  expect(await verify(at('own'), ...flags)).toMatchObject({ code: 0, stdout: expect.stringContaining('/restored-') });
});
