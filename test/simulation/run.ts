import { enter } from './world/ambient.js';
import { hash } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { DAY_MS } from '#core/time';
import type { VaultTables } from '#core/vault';
import { checkDecisions, checkReadModels, checkSealed } from './derived.js';
import { checkBooks, checkHost } from './model/books.js';
import { checkDates } from './model/clocks.js';
import { awaitsErasure, checkErasures } from './model/erasure.js';
import { inKeptLog, inLostLog, spansLoss } from './model/histories.js';
import { Model } from './model/model.js';
import { type Check, type Entry, type Event, readEntry } from './model/records.js';
import { checkKeys, checkReplies } from './model/replies.js';
import type { Loss } from './model/restores.js';
import { Client, type Exchange } from './workload/client.js';
import { Host } from './workload/host.js';
import { Organisation } from './workload/organisation.js';
import { Shopping } from './workload/shopping.js';
import { Storm } from './workload/storm.js';
import { MAX_SKEW_MS } from './world/instance.js';
import { type Mutant, World } from './world/world.js';

/** How long after the last fault every call must have been answered, and then all open work settled. */
const RECOVER_WITHIN_MS = 60_000;

export interface Violation {
  readonly rule: string;
  readonly detail: string;
}

export interface Run {
  readonly seed: number;
  readonly scenario: string;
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
  Logger.overrideLogger(world.logger);
  enter(world.timeline);

  const model = await world.timeline
    .run(() => play(world, check))
    .catch((thrown: unknown): undefined => {
      world.failed(thrown);
    });
  for (const surprise of new Set(world.surprises)) check(false, 'nothing fails but by an injected fault', surprise);
  await checkDecisions(world, model?.underLostPolicy ?? new Set(), check);
  const hashes = (await entriesOf(world)).map((entry) => entry.hash);
  await world.close();
  mutant?.afterRun?.();
  const digest = hash('sha256', [...world.trace, ...hashes].join('\n'));
  return { seed, scenario: world.scenario, digest, violations, reached: [...world.reached], trace: world.trace };
}

async function play(world: World, check: Check): Promise<Model> {
  const client = new Client(world);
  const host = new Host(client);
  const organisation = new Organisation(client);
  await Promise.all(world.instances.map((instance) => instance.start()));
  await organisation.found();
  await world.timeline.sleep(300);

  await new Storm(client, organisation, new Shopping(client, organisation, host)).run();
  await recover(client, check);
  for (const instance of world.instances) instance.crash();
  await world.timeline.sleep(100);

  const { model, lost } = await checkLogs(client, check);
  noteWindows(model, world);
  model.restores.checkEnd();
  checkErasures(model, client.exchanges, await keyHolders(world), check);
  checkBooks(model, lost, world.bank, check);
  checkHost(model, host, check);
  for (const { id, status } of model.payments) check(status.now !== 'needs_confirmation', 'open work is settled', id);
  await checkReadModels(world, model, check);
  return model;
}

/** Holds the log to the rules and the replies to the log, and does the same for the log that was lost, if one was. */
async function checkLogs({ world, exchanges }: Client, check: Check): Promise<{ model: Model; lost?: Model }> {
  const { loss } = world;
  const checkLog = (entries: Entry[], seen: Exchange[], checkHere: Check, lost?: Model): Model => {
    const model = readLog(entries, seen, world, checkHere, lost && loss, lost);
    const within = seen.map((exchange) =>
      spansLoss(exchange) ? { ...exchange, reply: undefined, refusal: undefined } : exchange,
    );
    checkDates(entries, seen, world, MAX_SKEW_MS, checkHere);
    checkReplies(model, within, MAX_SKEW_MS, checkHere);
    checkKeys(model, within, checkHere);
    return model;
  };
  const inKept = (exchange: Exchange): Exchange => inKeptLog(exchange, loss?.position ?? Infinity);
  const checkLost: Check = (holds, rule, detail = '') => check(holds, rule, `${detail} in the lost log`);
  const lost = loss && checkLog(loss.commits.map(readEntry), exchanges.map(inLostLog), checkLost);
  const model = checkLog(await entriesOf(world), exchanges.map(inKept), check, lost);
  if (!lost) return { model };

  for (const exchange of exchanges.filter(spansLoss)) {
    const broken: string[] = [];
    checkReplies(lost, [inLostLog(exchange)], MAX_SKEW_MS, (holds, rule) => holds || broken.push(rule));
    if (broken.length > 0) checkReplies(model, [inKept(exchange)], MAX_SKEW_MS, check);
  }
  return { model, lost };
}

async function keyHolders({ vault }: World): Promise<string[]> {
  const rows = await vault.direct.tables<VaultTables>().selectFrom('vault_keys').selectAll().execute();
  // Destroying a key overwrites its row with dashes.
  return rows.filter(({ wrapped }) => /[^-]/.test(wrapped)).map(({ subject }) => subject);
}

async function recover(client: Client, check: Check): Promise<void> {
  const { world } = client;
  const deadline = world.timeline.elapsed + RECOVER_WITHIN_MS;
  const isOpen = async (): Promise<boolean> => {
    const { payments, refunds, accounts } = readLog(await entriesOf(world), client.exchanges, world, () => undefined);
    const unreported = payments.filter(({ redeemed, unknown }) => redeemed && unknown);
    const ours = refunds.filter(({ payment }) => !payment.redeemed);
    const open = [...payments.filter((payment) => !unreported.includes(payment)), ...ours];
    if ([...accounts.values()].some(awaitsErasure)) return true;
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

function readLog(
  entries: readonly Entry[],
  exchanges: readonly Exchange[],
  world: World,
  check: Check,
  loss?: Loss,
  lost?: Model,
): Model {
  let position = 0;
  const checkHere: Check = (holds, rule, detail = '') => check(holds, rule, `@${position} ${detail}`);
  const model = new Model(exchanges, checkHere, loss, lost);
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
