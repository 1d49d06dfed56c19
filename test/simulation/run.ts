import { enter } from './world/ambient.js';
import { hash } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { DAY_MS } from '#time';
import { checkDecisions, checkReadModels, checkSealed } from './derived.js';
import { checkBooks, checkHost } from './model/books.js';
import { Model } from './model/model.js';
import { type Check, type Entry, type Event, readEntry } from './model/records.js';
import { checkReplies } from './model/replies.js';
import { Client } from './workload/client.js';
import { Host } from './workload/host.js';
import { Organisation } from './workload/organisation.js';
import { Shopping } from './workload/shopping.js';
import { injectFault } from './world/faults.js';
import { MAX_SKEW_MS } from './world/instance.js';
import { type Mutant, World } from './world/world.js';

const ACTIONS = 50;
/** One seed in this many runs three times as long, and its second half without projections, so that streams outgrow the key index. */
const LONG_EVERY = 20;
const FAULT_CHANCE = 0.13;
/** How long after the last fault every call must have been answered, and then all open work settled. */
const RECOVER_WITHIN_MS = 60_000;

export interface Violation {
  readonly rule: string;
  readonly detail: string;
}

export interface Run {
  readonly seed: number;
  /** Of the trace and of every byte in the log. */
  readonly digest: string;
  readonly violations: Violation[];
  readonly reached: string[];
  readonly trace: string[];
}

/** Runs share the process's timers, so only one can be in progress. */
export async function runSeed(seed: number, mutant?: Mutant): Promise<Run> {
  const world = new World(seed, mutant);
  const violations: Violation[] = [];
  const check: Check = (holds, rule, detail = '') => {
    if (!holds) violations.push({ rule, detail });
  };
  const ignore = (): void => undefined;
  const error = (...parts: unknown[]): void =>
    parts.filter((part) => part instanceof Error).forEach((part) => world.failed(part));
  Logger.overrideLogger({ log: ignore, warn: ignore, error });
  enter(world.timeline);

  await world.timeline.run(() => play(world, check)).catch((thrown: unknown) => world.failed(thrown));
  for (const surprise of new Set(world.surprises)) check(false, 'nothing fails but by an injected fault', surprise);
  await checkDecisions(world, check);
  const hashes = (await entriesOf(world)).map((entry) => entry.hash);
  await world.close();
  const digest = hash('sha256', [...world.trace, ...hashes].join('\n'));
  return { seed, digest, violations, reached: [...world.reached], trace: world.trace };
}

async function play(world: World, check: Check): Promise<void> {
  const client = new Client(world);
  const host = new Host(client);
  const organisation = new Organisation(client);
  await Promise.all(world.instances.map((instance) => instance.start()));
  await organisation.found();
  await world.timeline.sleep(300);

  await storm(client, organisation, new Shopping(client, organisation, host));
  await recover(client, check);
  for (const instance of world.instances) instance.crash();
  await world.timeline.sleep(100);

  const entries = await entriesOf(world);
  const model = readLog(entries, client, check);
  noteWindows(model, world);
  checkReplies(model, client.exchanges, MAX_SKEW_MS, check);
  checkBooks(model, world.bank, check);
  checkHost(model, host, check);
  for (const { id, status } of model.payments) check(status.now !== 'needs_confirmation', 'open work is settled', id);
  await checkReadModels(world, model, check);
}

async function storm(client: Client, organisation: Organisation, shopping: Shopping): Promise<void> {
  const { world, random } = client;
  const actions: [number, () => Promise<unknown>][] = [
    [20, () => shopping.buy()],
    [6, () => shopping.splurge()],
    [6, () => shopping.retry('same key')],
    [6, () => shopping.retry('fresh key')],
    [2, () => shopping.retry('other body')],
    [5, () => shopping.buyFromQuote()],
    [1, () => shopping.grantMandate()],
    [9, () => shopping.renew()],
    [1, () => shopping.revokeMandate()],
    [9, () => shopping.refund()],
    [5, () => shopping.look()],
    [3, () => organisation.stopForAWhile()],
    [2, () => organisation.changePolicy()],
    [2, () => organisation.changeMethod()],
    [2, () => organisation.changeZone()],
    [1, () => organisation.changeOwnLimit()],
  ];
  world.calm = false;
  const isLong = world.seed % LONG_EVERY === 0;
  for (let count = 0; count < (isLong ? 3 : 1) * ACTIONS; count++) {
    if (isLong && count >= 1.5 * ACTIONS) world.projectionsPausedUntil = Infinity;
    random
      .weighted(actions)()
      .catch((error: unknown) => world.failed(error));
    await world.timeline.sleep(random.between(0, 30));
    if (random.chance(FAULT_CHANCE)) injectFault(world);
    await world.timeline.sleep(random.pick([0, 20, 200, 600]));
  }
  world.calm = true;
  world.note('faults stop');
}

async function recover(client: Client, check: Check): Promise<void> {
  const { world } = client;
  const deadline = world.timeline.elapsed + RECOVER_WITHIN_MS;
  const isOpen = async (): Promise<boolean> => {
    const { payments, refunds } = readLog(await entriesOf(world), client, () => undefined);
    const unreported = payments.filter(({ redeemed, unknown }) => redeemed && unknown);
    const ours = refunds.filter(({ payment }) => !payment.redeemed);
    const open = [...payments.filter((payment) => !unreported.includes(payment)), ...ours];
    return open.some(({ status }) => status.now === 'processing' || status.now === 'needs_confirmation');
  };
  // People who were about to answer get to do so. After that, only the jobs move anything on.
  await world.timeline.sleep(2_600);
  client.close();
  do {
    // Far enough for confirmations to expire, and for recovery to cancel rather than charge.
    world.timeline.leap(DAY_MS);
    await world.timeline.sleep(2_000);
  } while (world.timeline.elapsed < deadline && (client.isWaiting || world.hasLateCalls || (await isOpen())));
  check(!client.isWaiting, 'every call is answered');
}

function noteWindows(model: Model, { reached }: World): void {
  for (const { spent } of model.accounts.values()) {
    const varies = (read: (authorized: Event) => unknown): boolean =>
      new Set(spent.map(({ authorized }) => read(authorized!))).size > 1;
    if (varies(({ day }) => day.endsAt)) reached.add('spending on two days');
    if (varies(({ month }) => month.endsAt)) reached.add('spending in two months');
    if (varies(({ day }) => day.timeZone)) reached.add('spending in two zones');
  }
}

async function entriesOf({ log }: World): Promise<Entry[]> {
  return (await log.readAll(0, Number.MAX_SAFE_INTEGER)).map(readEntry);
}

function readLog(entries: readonly Entry[], { exchanges, world }: Client, check: Check): Model {
  let position = 0;
  const checkHere: Check = (holds, rule, detail = '') => check(holds, rule, `@${position} ${detail}`);
  const model = new Model(exchanges, checkHere);
  for (const entry of entries) {
    position = entry.position;
    model.read(entry);
    checkSealed(entry.body, checkHere);
    for (const { type, code, cause, reasons = [] } of entry.events)
      for (const name of [type, code, cause, ...reasons.map((reason) => reason.code)])
        if (name) world.reached.add(name);
  }
  return model;
}
