import { DAY_MS, HOUR_MS, MINUTE_MS } from '#core/time';
import { injectFault } from '../world/faults.js';
import type { Client } from './client.js';
import { Operator } from './operator.js';
import type { Organisation } from './organisation.js';
import { Privacy } from './privacy.js';
import type { Shopping } from './shopping.js';

const STORIES = 50;
/** One seed in this many runs three times as long, and its second half without projections, so that streams outgrow the key index. */
const LONG_EVERY = 20;
const FAULT_CHANCE = 0.13;
const JUMPS_MS = [5 * MINUTE_MS, 8 * HOUR_MS, DAY_MS, 400 * DAY_MS];

type Stories = [weight: number, start: () => Promise<unknown>][];

/** Starts a seed's stories and faults, and among them the incident of its scenario. */
export class Storm {
  private readonly stories: Stories;
  private readonly operator: Operator;
  private started = 0;

  constructor(
    private readonly client: Client,
    organisation: Organisation,
    shopping: Shopping,
  ) {
    const { scenario } = client.world;
    const privacy = new Privacy(client, organisation);
    const aboutData: Stories = [
      [8, () => privacy.consult()],
      [10, () => privacy.readAgain()],
      [5, () => privacy.revoke()],
      [2, () => privacy.erase()],
    ];
    this.operator = new Operator(client);
    this.stories = [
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
      // The model follows a corrected clock only within one zone's calendar.
      [scenario === 'clock jump' ? 0 : 2, () => organisation.changeZone()],
      [1, () => organisation.changeOwnLimit()],
      ...(scenario === 'payments' ? [] : aboutData),
    ];
  }

  async run(): Promise<void> {
    const { world } = this.client;
    world.calm = false;
    if (world.scenario === 'restore') await this.restore();
    if (world.scenario === 'failover') await this.failOver();
    if (world.scenario === 'clock jump') await this.jump();
    if (world.seed % LONG_EVERY === 0) {
      await this.start(1.5 * STORIES - this.started);
      await this.start(1.5 * STORIES, () => (world.projectionsPausedUntil = Infinity));
    }
    await this.start(STORIES - this.started);
    world.calm = true;
    world.note('faults stop');
  }

  private async restore(): Promise<void> {
    await this.start(12);
    const backup = await this.client.world.backUp();
    await this.start(15);
    await this.operator.restore(backup);
    await this.start(3);
    await this.operator.arrive();
    await this.operator.resume();
  }

  private async failOver(): Promise<void> {
    const { world, random } = this.client;
    await this.start(12);
    const standby = await world.backUp();
    await this.start(random.between(3, 12));
    // The service promises to notice only a loss that some instance knows of.
    while (!world.isWitnessed(standby.position)) await this.start(1);
    const losesVault = random.chance(0.6);
    world.note(losesVault ? 'failover: log and vault' : 'failover: log', '', `to @${standby.position}`);
    await world.goBack(standby, losesVault);
    await this.start(6);
    await this.operator.arrive();
    await this.start(3);
    await this.operator.arrive();
    await this.operator.resume();
  }

  private async jump(): Promise<void> {
    const { world, random } = this.client;
    await this.start(15);
    const jump = (world.jump = { byMs: random.pick(JUMPS_MS), endedAt: Infinity });
    world.note('clock jump', '', `${jump.byMs} ms`);
    await this.start(random.between(3, 12));
    jump.endedAt = world.timeline.elapsed;
    world.note('clock corrected');
  }

  private async start(count: number, beforeEach?: () => unknown): Promise<void> {
    const { world, random } = this.client;
    for (let left = count; left > 0; left--, this.started++) {
      beforeEach?.();
      random
        .weighted(this.stories)()
        .catch((error: unknown) => world.failed(error));
      await world.timeline.sleep(random.between(0, 30));
      if (random.chance(FAULT_CHANCE)) injectFault(world);
      await world.timeline.sleep(random.pick([0, 20, 200, 600]));
    }
  }
}
