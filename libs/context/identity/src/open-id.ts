import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Configuration } from 'openid-client';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { Refusal, unavailable } from '#core/refusal';
import { Clock, MINUTE_MS } from '#core/time';
import { Vault } from '#core/vault';
import { STAFF_ROLES, type StaffIdentity } from './domain/staff-sessions.js';
import { Links } from './links.js';
import { SignInOptions } from './sign-in-options.js';

const OIDC_CALLBACK_PATH = '/v1/console/oidc/callback';

const FLOW_MS = 10 * MINUTE_MS;
const FLOW_BINDING = 'oidc flow';
const TIMEOUT_SECONDS = 10;
const MAX_NAME_LENGTH = 200;

/** What the callback must match. The browser keeps it, sealed, so the callback may reach any instance. */
interface Flow {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
  readonly returnTo: string;
  readonly expiresAt: number;
}

type Claims = Readonly<Record<string, unknown>>;

/** Signs staff in at the organisation's identity provider, by the authorization code flow with PKCE. */
@Injectable()
export class OpenId {
  private discovery: Promise<Configuration> | undefined;

  constructor(
    private readonly options: SignInOptions,
    private readonly links: Links,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  get isConfigured(): boolean {
    return this.options.values.OIDC_ISSUER !== undefined;
  }

  async begin(returnTo: string): Promise<{ url: string; sealedFlow: string; expiresAt: number }> {
    const [provider, client] = await Promise.all([this.provider(), import('openid-client')]);
    const flow: Flow = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
      returnTo,
      expiresAt: this.clock.now() + FLOW_MS,
    };
    const url = client.buildAuthorizationUrl(provider, {
      redirect_uri: this.links.base + OIDC_CALLBACK_PATH,
      scope: this.options.values.OIDC_SCOPE,
      state: flow.state,
      nonce: flow.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
      code_challenge_method: 'S256',
    });
    const sealedFlow = (await this.vault.get(DEPLOYMENT_SUBJECT)).seal(JSON.stringify(flow), FLOW_BINDING);
    return { url: url.href, sealedFlow, expiresAt: flow.expiresAt };
  }

  /** `query` is the query string that the provider sent the browser back with. */
  async finish(query: string, sealedFlow: string): Promise<{ identity: StaffIdentity; returnTo: string }> {
    const opened = (await this.vault.get(DEPLOYMENT_SUBJECT)).tryOpen(sealedFlow, FLOW_BINDING);
    const flow = opened === undefined ? undefined : (JSON.parse(opened) as Flow);
    if (!flow || flow.expiresAt <= this.clock.now())
      throw new Refusal('unauthenticated', 'oidc_expired', 'The sign-in took too long, or began in another browser.');
    const claims = await this.redeem(await this.provider(), query, flow).catch((cause: unknown) => {
      throw new Refusal('unauthenticated', 'oidc_failed', 'The identity provider did not sign you in.', {}, { cause });
    });
    return { identity: this.identityOf(claims), returnTo: flow.returnTo };
  }

  private async redeem(provider: Configuration, query: string, flow: Flow): Promise<Claims> {
    const client = await import('openid-client');
    const callback = new URL(this.links.base + OIDC_CALLBACK_PATH);
    callback.search = query;
    const tokens = await client.authorizationCodeGrant(provider, callback, {
      expectedState: flow.state,
      expectedNonce: flow.nonce,
      pkceCodeVerifier: flow.verifier,
    });
    // With a nonce expected, the library has refused a reply without an ID token.
    const claims = tokens.claims() as Claims & { sub: string };
    const isComplete = 'name' in claims && claimAt(claims, this.options.values.OIDC_ROLES_CLAIM) !== undefined;
    if (isComplete || provider.serverMetadata().userinfo_endpoint === undefined) return claims;
    // In the code flow, a provider may keep every claim about the person for this endpoint.
    return { ...(await client.fetchUserInfo(provider, tokens.access_token, claims.sub)), ...claims };
  }

  private identityOf(claims: Claims): StaffIdentity {
    const { OIDC_ROLES_CLAIM, OIDC_ROLES } = this.options.values;
    const held = [claimAt(claims, OIDC_ROLES_CLAIM)].flat();
    const [first, ...others] = STAFF_ROLES.filter((role) =>
      OIDC_ROLES.some((pair) => pair.role === role && held.includes(pair.value)),
    );
    if (!first) throw new Refusal('forbidden', 'no_role', 'Your account has been given no role here.');
    const memberId = `sso_${hash('sha256', JSON.stringify([claims.iss, claims.sub])).slice(0, 24)}`;
    const names = [claims.name, claims.preferred_username, claims.email, claims.sub].map(asLine);
    const name = names.find((candidate) => candidate !== '') ?? memberId;
    return { memberId, name, roles: [first, ...others], method: 'oidc' };
  }

  /** Discovery waits for the first sign-in, so that a provider that is down cannot stop the service from starting. */
  private async provider(): Promise<Configuration> {
    const { OIDC_ISSUER, OIDC_CLIENT_ID = '', OIDC_CLIENT_SECRET } = this.options.values;
    if (OIDC_ISSUER === undefined) throw new Refusal('not_found', 'oidc_not_configured', 'OIDC_ISSUER is not set.');
    const client = await import('openid-client');
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- The settings allow plain HTTP on loopback alone.
    const plainHttp = OIDC_ISSUER.startsWith('http:') ? [client.allowInsecureRequests] : [];
    this.discovery ??= client
      .discovery(new URL(OIDC_ISSUER), OIDC_CLIENT_ID, OIDC_CLIENT_SECRET, undefined, {
        execute: [...plainHttp, client.enableNonRepudiationChecks],
        timeout: TIMEOUT_SECONDS,
      })
      .catch((cause: unknown) => {
        this.discovery = undefined;
        throw unavailable('oidc_unavailable', 'The identity provider cannot be reached.', cause);
      });
    return this.discovery;
  }
}

/** A claim's own name may have dots in it, as a URL does. Otherwise dots lead into it: `realm_access.roles`. */
function claimAt(claims: Claims, path: string): unknown {
  return (
    claims[path] ?? path.split('.').reduce<unknown>((value, name) => (value as Claims | undefined)?.[name], claims)
  );
}

/** People often choose their own name, and it appears in the audit trail, so control characters are removed. */
function asLine(claim: unknown): string {
  if (typeof claim !== 'string') return '';
  return claim
    .slice(0, MAX_NAME_LENGTH)
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, ' ')
    .trim();
}
