import type { Browser, BrowserContextOptions } from 'playwright-core';
import { PHONE, Tab } from '../support/browser.js';
import type { Payer } from '../support/payer.js';

/** A user's phone, whose fingerprint reader is Chromium's virtual authenticator. */
export class Phone {
  private constructor(
    readonly tab: Tab,
    readonly payer: Payer,
    private readonly origin: string,
    /** Whether the reader recognises the finger. */
    readonly recognise: (isUserVerified: boolean) => Promise<unknown>,
  ) {}

  /** `origins` starts with the service's own. */
  static async of(payer: Payer, browser: Browser, origins: string[], options: BrowserContextOptions = {}) {
    const tab = await Tab.open(browser, origins, { ...PHONE, ...options });

    const devTools = await tab.page.context().newCDPSession(tab.page);
    await devTools.send('WebAuthn.enable');
    const { authenticatorId } = await devTools.send('WebAuthn.addVirtualAuthenticator', {
      options: {
        protocol: 'ctap2',
        transport: 'internal',
        hasResidentKey: true,
        hasUserVerification: true,
        isUserVerified: true,
      },
    });
    return new Phone(tab, payer, origins[0]!, (isUserVerified) =>
      devTools.send('WebAuthn.setUserVerified', { authenticatorId, isUserVerified }),
    );
  }

  get page() {
    return this.tab.page;
  }

  async signIn(returnTo?: string) {
    const { service, userId } = this.payer;
    const { url } = await service.call<{ url: string }>(service.keys.app, `POST /v1/users/${userId}/sessions`, {
      returnTo,
    });
    await this.page.goto(url);
    await this.page.locator('footer').waitFor();
    return url;
  }

  open(target: string | { id: string }) {
    return this.page.goto(this.origin + (typeof target === 'string' ? target : `/approve/${target.id}`));
  }

  /** Only the top dialog can be touched, so a name that is also behind it means the one in it. */
  private get front() {
    return this.page.locator('body, dialog[open]').last();
  }

  tap(name: string | RegExp) {
    const role = (kind: 'button' | 'link') => this.front.getByRole(kind, { name, exact: true });
    return role('button').or(role('link')).first().click();
  }

  type(label: string, text: string) {
    return this.front.getByLabel(label, { exact: true }).fill(text);
  }

  /** With a `state`, the page is also checked and photographed. */
  async sees(text: string | RegExp, state?: string) {
    await this.front.getByText(text).first().waitFor();
    if (state !== undefined) await this.tab.check(`user-${state}`);
  }
}
