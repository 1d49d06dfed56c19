import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger } from '#core/ledger';
import { signInStaff, signOutStaff, type StaffIdentity, staffSessionsSlice } from '../domain/staff-sessions.js';
import { newSecret, tokenDigest } from '../tokens.js';
import type { OpenedSession } from './sessions.js';

const stream = staffSessionsSlice.streams;

export class SignInStaff extends LedgerCommand<StaffIdentity, OpenedSession> {}

@CommandHandler(SignInStaff)
export class SignInStaffHandler implements ICommandHandler<SignInStaff> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input: identity, caller: { traceId } }: SignInStaff): Promise<OpenedSession> {
    const token = `csc_${newSecret()}`;
    const input = { ...identity, digest: tokenDigest(token) };
    const origin = { actor: [{ role: identity.roles[0], id: identity.memberId, name: identity.name }], traceId };
    return this.ledger.transact({ stream, decider: signInStaff, input, origin }, (view) => ({
      token,
      expiresAt: view.state(staffSessionsSlice).get(input.digest)?.expiresAt ?? view.now,
    }));
  }
}

/** Ends one session, or all of a member's, since the identity provider does not tell us when someone leaves. */
export class SignOutStaff extends LedgerCommand<{ digest: string } | { memberId: string }> {}

@CommandHandler(SignOutStaff)
export class SignOutStaffHandler implements ICommandHandler<SignOutStaff> {
  constructor(private readonly ledger: Ledger) {}

  async execute({ input, caller: origin }: SignOutStaff): Promise<void> {
    const digests = 'digest' in input ? [input.digest] : await this.digestsOf(input.memberId);
    await this.ledger.transact({ stream, decider: signOutStaff, input: { digests }, origin });
  }

  private async digestsOf(memberId: string): Promise<string[]> {
    const sessions = await this.ledger.read(stream, (view) => [...view.state(staffSessionsSlice).values()], {
      urgent: true,
    });
    return sessions.filter((session) => session.memberId === memberId).map(({ digest }) => digest);
  }
}
