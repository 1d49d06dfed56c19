import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger, type Origin, userKeyOfId } from '#core/ledger';
import { findPayment, streamOf } from '#spending/payments';
import { Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { Vault } from '#core/vault';
import {
  type AdjustmentRequest,
  type Break,
  getBreak,
  type Note,
  noteBreak,
  resolveBreak,
  type Resolving,
  streamOfBreak,
} from '../domain/breaks.js';
import { actorOf } from '../domain/runs.js';
import { bookLateOutcome } from '../late-outcomes.js';
import { recordAdjustedRefund } from '../outside-refunds.js';
import { Breaks } from '../queries/breaks.js';
import type { BreakView } from '../queries/views.js';

export const MAX_BULK_BREAKS = 500;
/** The limit is low because a resolution may ask the provider, whose rate limit is shared with payments. */
const RESOLVED_AT_ONCE = 8;
/** The vault's subject for notes on breaks that concern no user of ours. */
const NO_USER = 'reconciliation';

interface Resolution {
  readonly note: string;
  readonly adjustment?: AdjustmentRequest;
}

export interface BulkResult {
  readonly resolved: string[];
  readonly refused: { readonly id: string; readonly code: string; readonly detail: string }[];
}

async function sealNote(vault: Vault, text: string, { facts: { breakId, concerns } }: Break): Promise<Note> {
  const userKey = userKeyOfId(concerns) ?? NO_USER;
  const own = await vault.find(userKey);
  const key = own ?? (await vault.ensure(NO_USER));
  return { sealed: key.seal(text, breakId), sealedFor: own ? userKey : NO_USER };
}

export class NoteBreak extends LedgerCommand<{ breakId: string; note: string }, BreakView> {}

@CommandHandler(NoteBreak)
export class NoteBreakHandler implements ICommandHandler<NoteBreak> {
  constructor(
    private readonly ledger: Ledger,
    private readonly breaks: Breaks,
    private readonly vault: Vault,
  ) {}

  async execute({ input: { breakId, note: text }, caller }: NoteBreak): Promise<BreakView> {
    const note = await sealNote(this.vault, text, await this.breaks.read(breakId));
    const input = { breakId, note, by: actorOf(caller) };
    const command = { stream: streamOfBreak(breakId), decider: noteBreak, input, origin: caller };
    return this.breaks.view(await this.ledger.transact(command, (stream) => getBreak(stream, breakId)));
  }
}

export class ResolveBreak extends LedgerCommand<{ breakId: string } & Resolution, BreakView> {}

@CommandHandler(ResolveBreak)
export class ResolveBreakHandler implements ICommandHandler<ResolveBreak> {
  constructor(
    private readonly ledger: Ledger,
    private readonly breaks: Breaks,
    private readonly vault: Vault,
    private readonly providers: Providers,
    private readonly commands: CommandBus,
  ) {}

  async execute({ input: { breakId, note: text, adjustment: adjust }, caller }: ResolveBreak): Promise<BreakView> {
    const known = await this.breaks.read(breakId);
    const note = await sealNote(this.vault, text, known);
    // The payment comes first: after a crash in between, the break is still open, and the next run clears it.
    const booking = adjust && known.status === 'open' ? await this.bookOnPayment(known, adjust, caller) : {};
    const input = { breakId, note, by: actorOf(caller), adjust, ...booking };
    const command = { stream: streamOfBreak(breakId), decider: resolveBreak, input, origin: caller };
    const resolved = await this.ledger.transact(command, (stream) => getBreak(stream, breakId));
    if (adjust) await recordAdjustedRefund(this.ledger, this.commands, resolved.facts, caller);
    return this.breaks.view(resolved);
  }

  /** Records a late outcome on the payment, if the break is one, and finds whom the payment was for. */
  private async bookOnPayment(
    { facts }: Break,
    adjust: AdjustmentRequest,
    origin: Origin,
  ): Promise<Partial<Resolving>> {
    const { concerns, provider, account } = facts;
    if (userKeyOfId(concerns) === undefined) return {};
    const payment = await this.ledger.read(streamOf(concerns), (stream) => findPayment(stream, concerns));
    if (!payment) return {};
    const route = payment.authorization?.route;
    const isSameAccount = route?.provider === provider && route.account === account;
    const isOnPayment =
      isSameAccount && (await bookLateOutcome(this.commands, this.providers, { facts, payment, adjust }, origin));
    return { merchantId: payment.intent.merchantId, isOnPayment };
  }
}

/** Resolves each break by itself, so that one which is refused does not stop the others. */
export class ResolveBreaks extends LedgerCommand<{ ids: readonly string[] } & Resolution, BulkResult> {}

@CommandHandler(ResolveBreaks)
export class ResolveBreaksHandler implements ICommandHandler<ResolveBreaks> {
  constructor(private readonly commands: CommandBus) {}

  async execute({ input: { ids, ...resolution }, caller }: ResolveBreaks): Promise<BulkResult> {
    const result: BulkResult = { resolved: [], refused: [] };
    const resolve = async (id: string): Promise<void> => {
      try {
        await this.commands.execute(new ResolveBreak({ breakId: id, ...resolution }, caller));
        result.resolved.push(id);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        result.refused.push({ id, code: error.code, detail: error.message });
      }
    };
    const waiting = [...new Set(ids)];
    while (waiting.length > 0) await Promise.all(waiting.splice(0, RESOLVED_AT_ONCE).map(resolve));
    return result;
  }
}
