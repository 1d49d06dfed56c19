import { setMaxListeners } from 'node:events';
import type { INestApplicationContext } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { IssueFirstKeys, type KeyRole, Links } from '#context/identity';
import { Configuration } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { closeStores, createMasterKey, openStores } from '#core/stores';
import { runBackground } from '#server';
import { Clock, pause } from '#core/time';
import { Jobs, startLogging } from '#oversight/operations';
import { createApi } from '../../../api/src/index.js';
import { operator, settingsFrom } from '../deployment.js';

const POLL_MS = 50;

/** Stands still at a moment of the past, or else tells the real time. */
class PastClock extends Clock {
  constructor(public at: number | undefined) {
    super();
  }

  override now(): number {
    return this.at ?? super.now();
  }
}

export interface DemoService {
  readonly url: string;
  readonly keys: Record<KeyRole, string>;
  readonly services: INestApplicationContext;
  now(): number;
  /** Moves the clock forward, to a moment that is still past. */
  goTo(at: number): Promise<void>;
  /** Gives the service the real time, and starts its projections and jobs. */
  reachToday(): Promise<void>;
}

/** The whole service, in this process so that its clock can start at `startAt`. It lives until `use` ends. */
export async function withDemoService(
  data: string,
  startAt: number,
  use: (service: DemoService) => Promise<unknown>,
): Promise<void> {
  const settings = await settingsFrom({ data });
  startLogging(settings);
  createMasterKey(settings);
  const clock = new PastClock(startAt);
  const stores = await openStores(settings, { create: true });
  const app = await createApi(stores, settings, { clock });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const background: Promise<void>[] = [];
  const goTo = (at: number | undefined): Promise<void> => {
    clock.at = at;
    return app.get(Configuration).refresh();
  };
  try {
    await app.listen(0, '127.0.0.1');
    // A passkey needs a host name.
    const url = (app.get(Links).base = `http://localhost:${new URL(await app.getUrl()).port}`);
    await use({
      url,
      keys: await app.get(CommandBus).execute(new IssueFirstKeys({}, await operator())),
      services: app,
      now: () => clock.now(),
      goTo,
      reachToday: async () => {
        await goTo(undefined);
        background.push(runBackground(app, { projections: true, jobs: false }, stopping.signal));
        // The jobs that make up for missed days look only now and then, so they must find the month on their first look.
        const end = await stores.log.lastPosition();
        const isBehind = async (): Promise<boolean> =>
          (await app.get(ReadModels).status()).some(({ position }) => position < end);
        while (!stopping.signal.aborted && (await isBehind())) await Promise.race([pause(POLL_MS), ...background]);
        background.push(app.get(Jobs).run(stopping.signal));
      },
    });
  } finally {
    await app.getHttpAdapter().getInstance().close();
    stopping.abort();
    await Promise.all(background);
    await app.close();
    await closeStores(stores);
  }
}
