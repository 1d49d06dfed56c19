import { Injectable } from '@nestjs/common';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Links } from '#context/identity';
import { Refusal } from '#core/refusal';
import { Clock, SECOND_MS } from '#core/time';

/** Names the cookie that a request acts under. Another site cannot send it, since we answer no CORS preflight. */
export const SESSION_HEADER = 'countersign-session';

export type SessionKind = 'user' | 'staff';
type CookieKind = SessionKind | 'oidc';

/** Keeps a browser's sessions in cookies. Scripts cannot read these cookies, and other sites cannot use them. */
@Injectable()
export class Cookies {
  constructor(
    private readonly links: Links,
    private readonly clock: Clock,
  ) {}

  read({ headers }: FastifyRequest, kind: CookieKind): string | undefined {
    return parseCookie(headers.cookie ?? '')[this.nameOf(kind)];
  }

  set(reply: FastifyReply, kind: CookieKind, { token, expiresAt }: { token: string; expiresAt: number }): void {
    const cookie = stringifySetCookie({
      name: this.nameOf(kind),
      value: token,
      maxAge: Math.max(0, Math.ceil((expiresAt - this.clock.now()) / SECOND_MS)),
      path: '/',
      httpOnly: true,
      secure: this.isSecure,
      // The identity provider sends the browser back from its own site, and that cookie has to come along.
      sameSite: kind === 'oidc' ? 'lax' : 'strict',
    });
    void reply.header('set-cookie', cookie);
  }

  clear(reply: FastifyReply, kind: CookieKind): void {
    this.set(reply, kind, { token: '', expiresAt: 0 });
  }

  /** SameSite alone would trust every sibling subdomain, and every other port. */
  refuseOtherSites({ headers }: FastifyRequest): void {
    const { origin, host, 'sec-fetch-site': site } = headers;
    const isOurs =
      site === undefined
        ? origin === undefined || origin === new URL(this.links.base).origin || origin.split('://')[1] === host
        : site === 'same-origin' || site === 'none';
    if (!isOurs)
      throw new Refusal('forbidden', 'cross_site_request', "A cookie works only from the service's own pages.");
  }

  refuseForgery(request: FastifyRequest): void {
    this.refuseOtherSites(request);
    const { method, headers } = request;
    if (method !== 'GET' && method !== 'HEAD' && headers[SESSION_HEADER] === undefined) {
      const advice = 'With a cookie, send the header Countersign-Session: user, or Countersign-Session: staff.';
      throw new Refusal('forbidden', 'session_header_required', advice);
    }
  }

  private get isSecure(): boolean {
    return this.links.base.startsWith('https:');
  }

  /** A browser lets no other host set a cookie whose name starts with `__Host-`. */
  private nameOf(kind: CookieKind): string {
    return `${this.isSecure ? '__Host-' : ''}countersign_${kind}`;
  }
}
