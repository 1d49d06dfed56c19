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

  async open() {
    const env = { ...LOOPBACK_ALLOWED, ...(await openIdSettings('treasury=finance,internal-audit=auditor')) };
    [this.browser, this.demo, this.fresh] = await Promise.all([launchChromium(), startDemo(), Service.create({ env })]);
  }

  async close() {
    await this.browser.close();
    await this.fresh.destroy();
    expect(await this.demo.stop()).toBe(0);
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
