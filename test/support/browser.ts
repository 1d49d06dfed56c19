import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
const DESKTOP = { viewport: { width: 1360, height: 860 } };

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome'];
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error('This suite needs Chromium on PATH.');
  return chromium.launch({ executablePath, args: [...QUIET, '--disable-gpu', '--no-first-run'] });
}

/** One person's browser, with cookies of its own. It notes what no page may ever do. */
export class Tab {
  /** Outside requests, violations of the content security policy and uncaught errors. */
  readonly faults: string[] = [];

  private constructor(readonly page: Page) {}

  /** `origins` are the servers that the test started. A request to any other is stopped, and is a fault. */
  static async open(browser: Browser, origins: string[], options: BrowserContextOptions = {}) {
    const context = await browser.newContext({ ...DESKTOP, locale: 'en', reducedMotion: 'reduce', ...options });
    context.setDefaultTimeout(30_000);
    const tab = new Tab(await context.newPage());
    const allowed = origins.map((origin) => new URL(origin).origin);
    await context.route(
      ({ origin }) => !allowed.includes(origin),
      (route) => {
        tab.faults.push(`Outside request to ${route.request().url()}`);
        return route.abort();
      },
    );
    tab.page.on('pageerror', (error) => tab.faults.push(error.stack ?? error.message));
    tab.page.on('console', (message) => {
      if (/Content.Security.Policy/i.test(message.text())) tab.faults.push(message.text());
    });
    return tab;
  }

  /** Fails on a fault so far, a serious or critical axe finding, or a page wider than its window. */
  async check(name: string) {
    const { page } = this;
    await page.locator('.state-loading').first().waitFor({ state: 'detached' });
    if (await page.evaluate('typeof axe === "undefined"')) await page.evaluate(axe.source);
    const violations = await page.evaluate<axe.Result[]>(
      'axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) => violations)',
    );
    const findings = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary ?? ''}`));
    const overflow = (await page.evaluate<number>('document.documentElement.scrollWidth')) - page.viewportSize()!.width;
    await this.photograph(name);
    expect({ name, findings, faults: this.faults, overflow }).toEqual({ name, findings: [], faults: [], overflow: 0 });
  }

  /** With SCREENSHOTS_DIR set, keeps a picture for a person to look at. */
  async photograph(name: string) {
    const folder = process.env.SCREENSHOTS_DIR;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`), fullPage: true, caret: 'initial' });
  }

  close() {
    return this.page.context().close();
  }
}
