import type { INestApplicationContext } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ErasureList, ReapplyErasures } from '#oversight/erasure';
import { RecordRestore } from '#context/directory';
import { type Origin, systemOrigin } from '#core/ledger';
import { LogWitness, RestoreComparison, ResumeService } from '#oversight/operations';
import { Instance } from '../world/instance.js';
import type { Backup } from '../world/world.js';
import type { Client } from './client.js';

const MAX_TRIES = 20;
/** With no fault in its way, an instance has looked for lost commits several times by then. */
const NOTICE_WITHIN_MS = 1_500;

/** Follows the manual after a restore or a failover, with each command in a process of its own. */
export class Operator {
  constructor(private readonly client: Client) {}

  async restore(backup: Backup): Promise<void> {
    const { world } = this.client;
    world.note('restore', '', `to @${backup.position}`);
    for (const instance of world.instances) instance.crash();
    await world.goBack(backup, true);
    await this.command('pause', async (app, origin) => {
      const restoredAt = await app.get(LogWitness).latestDate();
      await app.get(CommandBus).execute(new RecordRestore({ backupAt: backup.at, restoredAt }, origin));
      await app.get(CommandBus).execute(new ReapplyErasures({ lists: [app.get(ErasureList).file] }, origin));
    });
    await Promise.all(world.instances.map((instance) => world.replace(instance).start()));
  }

  /** A person is slower than any call. So the faults stop until the last call has ended and every instance has looked. */
  async arrive(): Promise<void> {
    const { client } = this;
    const { world } = client;
    const isBusy = ({ app, link }: Instance): boolean => !app || world.timeline.elapsed <= link.stalledUntil;
    world.calm = true;
    while (client.isWaiting || world.hasLateCalls || world.instances.some(isBusy)) await world.timeline.sleep(200);
    await world.timeline.sleep(NOTICE_WITHIN_MS);
    world.loss!.noticedBy = world.position;
    world.calm = false;
  }

  resume(): Promise<void> {
    return this.command('resume', async (app, origin) => {
      const differences = (await app.get(RestoreComparison).compare())?.differences;
      for (const { kind, inLog, paymentId } of differences ?? [])
        this.client.world.note(`compare: ${kind} ${inLog}`, '', paymentId);
      await app.get(CommandBus).execute(new ResumeService({ accept: differences?.length }, origin));
    });
  }

  /** A command that fails part of the way is run again. */
  private async command(
    name: string,
    work: (app: INestApplicationContext, origin: Origin) => Promise<void>,
  ): Promise<void> {
    const { world } = this.client;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const process = new Instance('op', world);
      try {
        await work(await process.open(), systemOrigin('operator'));
        world.note(`${name}: done`, process.name);
        return;
      } catch (error) {
        world.note(`${name}: failed`, process.name);
        world.failed(error);
      } finally {
        process.crash();
      }
      await world.timeline.sleep(500);
    }
    throw new Error(`The operator's ${name} never succeeded`);
  }
}
