import { setMaxListeners } from 'node:events';
import type { INestApplicationContext } from '@nestjs/common';
import { ApiKeys, type KeyRole, Links } from '#identity';
import { Configuration } from '#ledger';
import { closeStores, createMasterKey, openStores, runBackground, startLogging } from '#server';
import { Clock } from '#time';
import { createApi } from '../../../api/src/index.js';
import { operator, settingsFrom } from '../deployment.js';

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
  let background: Promise<void> | undefined;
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
      keys: await app.get(ApiKeys).issueFirst(await operator()),
      services: app,
      now: () => clock.now(),
      goTo,
      reachToday: async () => {
        await goTo(undefined);
        background = runBackground(app, { projections: true, jobs: true }, stopping.signal);
      },
    });
  } finally {
    await app.getHttpAdapter().getInstance().close();
    stopping.abort();
    await background;
    await app.close();
    await closeStores(stores);
  }
}
