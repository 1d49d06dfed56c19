import type { Browser } from 'playwright-core';
import { openIdSettings } from '../sign-in/open-id.js';
import { launchChromium } from '../support/browser.js';
import { Service } from '../support/service.js';
import { LOOPBACK_ALLOWED } from '../webhooks/hooks.js';
import { type StaffRole, startDemo } from './demo.js';
import { Desk } from './desk.js';

/** What the console's cases share: a browser, the demo, and a deployment with nothing in it yet. */
export class Office {
  browser!: Browser;
  demo!: Awaited<ReturnType<typeof startDemo>>;
  fresh!: Service;
  /** One for each part that has started, or the suite would hang when another has not. */
  private readonly stops: (() => Promise<unknown>)[] = [];

  async open() {
    const env = { ...LOOPBACK_ALLOWED, ...(await openIdSettings('treasury=finance,internal-audit=auditor')) };
    const starting = [
      launchChromium().then((browser) => {
        this.browser = browser;
        this.stops.unshift(() => browser.close());
      }),
      startDemo().then((demo) => {
        this.demo = demo;
        this.stops.push(async () => expect(await demo.stop()).toBe(0));
      }),
      Service.create({ env }).then((fresh) => {
        this.fresh = fresh;
        this.stops.unshift(() => fresh.destroy());
      }),
    ];
    await Promise.allSettled(starting);
    await Promise.all(starting);
  }

  async close() {
    for (const stop of this.stops) await stop();
  }

  /** The demo's. */
  get api() {
    return this.demo.api;
  }

  deskOf(role: StaffRole) {
    return Desk.open(this.browser, this.demo.links[role]);
  }

  list<Item>(role: StaffRole, path: string) {
    return this.api.all<Item>(this.api.keys[role], path);
  }
}
