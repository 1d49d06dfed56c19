import type { Browser, BrowserContextOptions } from 'playwright-core';
import { Tab } from '../support/browser.js';

/** A member of staff at the console, who finds things by what they are called. */
export class Desk {
  private constructor(readonly tab: Tab) {}

  static async open(browser: Browser, link: string, options?: BrowserContextOptions) {
    const desk = new Desk(await Tab.open(browser, [link], options));
    await desk.page.goto(link);
    return desk;
  }

  get page() {
    return this.tab.page;
  }

  get main() {
    return this.page.getByRole('main');
  }

  get dialog() {
    return this.page.getByRole('dialog');
  }

  row(text: string | RegExp) {
    return this.main.getByRole('row').filter({ hasText: text }).first();
  }

  async go(name: string) {
    await this.page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await this.main.getByRole('heading', { level: 1, name, exact: true }).waitFor();
  }

  press(name: string, within = this.main) {
    return within.getByRole('button', { name, exact: true }).first().click();
  }

  /** Fills the open dialog's fields, by their labels, and sends it. */
  async send(fields: Record<string, string> = {}) {
    for (const [label, value] of Object.entries(fields)) {
      const field = this.dialog.getByLabel(label).first();
      const isChoice = (await field.evaluate((element: { tagName: string }) => element.tagName)) === 'SELECT';
      await (isChoice ? field.selectOption({ label: value }) : field.fill(value));
    }
    await this.dialog.locator('button[type=submit]').click();
  }

  /** Presses a button, sends its form, and waits for that to succeed. */
  async act(name: string, fields?: Record<string, string>, within = this.main) {
    await this.press(name, within);
    await this.send(fields);
    await this.dialog.waitFor({ state: 'detached' });
  }

  async filter(label: string, value: string) {
    const field = this.main.getByRole('search').getByLabel(label, { exact: true });
    await field.fill(value);
    await field.press('Enter');
  }

  sees(text: string | RegExp) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits for the text, and then checks the page, all of which must have loaded. */
  async check(name: string, text: string | RegExp) {
    await this.sees(text);
    await this.tab.check(name);
    expect(await this.page.locator('.state-failed').allTextContents()).toEqual([]);
  }
}
