import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ServiceState, Users } from '#context/directory';
import { LedgerCommand } from '#core/features';
import { Ledger, type StreamView, userStream } from '#core/ledger';
import { signInWithPasskey } from '../domain/passkeys.js';
import { closeSessions, findSession, linkInvalid, openSession, useSessionLink } from '../domain/sessions.js';
import { type PasskeyAnswer, Passkeys } from '../passkeys.js';
import { newId, newSecret, tokenDigest } from '../tokens.js';

const LINK_CODE = /^csl_([0-9a-f]{24})_[0-9a-f]{64}$/;

export interface OpenedSession {
  readonly token: string;
  readonly expiresAt: number;
}

/** The result's `code` goes into the session's sign-in link. */
export class OpenSession extends LedgerCommand<
  { userId: string; stopsOnly?: true },
  OpenedSession & { code: string }
> {}

@CommandHandler(OpenSession)
export class OpenSessionHandler implements ICommandHandler<OpenSession> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
  ) {}

  async execute({
    input: { userId, stopsOnly },
    caller: origin,
  }: OpenSession): Promise<OpenedSession & { code: string }> {
    const { userKey, stream } = await this.users.byId(userId);
    const [token, code] = [newToken(userKey), `csl_${userKey}_${newSecret()}`];
    const input = { sessionId: newId('ses'), digest: tokenDigest(token), codeDigest: tokenDigest(code), stopsOnly };
    return { ...(await this.ledger.transact({ stream, decider: openSession, input, origin }, opened(token))), code };
  }
}

/** Trades the code of a sign-in link, once, for a second token to the same session. */
export class UseSessionLink extends LedgerCommand<{ code: string }, OpenedSession> {}

@CommandHandler(UseSessionLink)
export class UseSessionLinkHandler implements ICommandHandler<UseSessionLink> {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { code }, caller: { traceId } }: UseSessionLink): Promise<OpenedSession> {
    const userKey = LINK_CODE.exec(code)?.[1];
    if (userKey === undefined) throw linkInvalid();
    const token = newToken(userKey);
    const facts = { voidBefore: this.serviceState.lastKnown.voidBefore };
    const input = { codeDigest: tokenDigest(code), cookieDigest: tokenDigest(token), facts };
    const origin = { actor: [{ role: 'user', id: userKey }], traceId };
    return this.ledger.transact({ stream: userStream(userKey), decider: useSessionLink, input, origin }, opened(token));
  }
}

export class SignInWithPasskey extends LedgerCommand<PasskeyAnswer, OpenedSession> {}

@CommandHandler(SignInWithPasskey)
export class SignInWithPasskeyHandler implements ICommandHandler<SignInWithPasskey> {
  constructor(
    private readonly passkeys: Passkeys,
    private readonly serviceState: ServiceState,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: answer, caller: { traceId } }: SignInWithPasskey): Promise<OpenedSession> {
    const { userKey, ...signed } = await this.passkeys.identify(answer);
    const [stream, token] = [userStream(userKey), newToken(userKey)];
    const session = { sessionId: newId('ses'), digest: tokenDigest(token) };
    const input = { ...signed, session, facts: { voidBefore: this.serviceState.lastKnown.voidBefore } };
    const origin = { actor: [{ role: 'user', id: session.sessionId }], traceId };
    return this.ledger.transact({ stream, decider: signInWithPasskey, input, origin }, opened(token));
  }
}

/** Without a `sessionId`, closes all of the user's sessions. */
export class CloseSessions extends LedgerCommand<{ userKey: string; sessionId?: string }> {}

@CommandHandler(CloseSessions)
export class CloseSessionsHandler implements ICommandHandler<CloseSessions> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input: { userKey, sessionId }, caller: origin }: CloseSessions): Promise<void> {
    return this.ledger.transact({ stream: userStream(userKey), decider: closeSessions, input: { sessionId }, origin });
  }
}

function newToken(userKey: string): string {
  return `css_${userKey}_${newSecret()}`;
}

function opened(token: string): (stream: StreamView) => OpenedSession {
  return (stream) => ({ token, expiresAt: findSession(stream, tokenDigest(token), {})?.expiresAt ?? stream.now });
}
