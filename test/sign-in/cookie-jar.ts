import { parseSetCookie, stringifyCookie } from 'cookie';
import type { Service } from '../support/service.js';

/** As much of a browser as signing in takes. */
export class CookieJar {
  readonly cookies: Record<string, string | undefined> = {};

  /** `as` names the cookie to act under, as the pages do. */
  async request<Body = object>(service: Service, as: string | undefined, route: string, body?: unknown, headers = {}) {
    const own = { cookie: stringifyCookie(this.cookies), ...(as && { 'countersign-session': as }), ...headers };
    const reply = await service.request<Body>(undefined, route, body, { headers: own });
    this.keep(reply.headers);
    return reply;
  }

  /** One hop of a navigation: where the reply sends the browser next. */
  async visit(url: string) {
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: stringifyCookie(this.cookies) } });
    this.keep(response.headers);
    const location = response.headers.get('location');
    if (location === null) throw new Error(`${url} answered ${response.status} ${await response.text()}`);
    return new URL(location, url);
  }

  private keep(headers: Headers) {
    for (const { name, value } of headers.getSetCookie().map((header) => parseSetCookie(header)))
      this.cookies[name] = value === '' ? undefined : value;
  }
}

export function codeOf(url: string) {
  return new URLSearchParams(new URL(url).hash.slice(1)).get('session')!;
}
