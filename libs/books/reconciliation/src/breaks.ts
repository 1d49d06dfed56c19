import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { Page } from '#core/database';
import { type Decider, Ledger, type Origin, userKeyOfId } from '#core/ledger';
import { findPayment, streamOf } from '#spending/payments';
import { Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { Clock, toIso } from '#core/time';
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
} from './domain/breaks.js';
import { actorOf } from './domain/runs.js';
import { bookLateOutcome } from './late-outcomes.js';
import { recordAdjustedRefund } from './outside-refunds.js';
import { type BreakFilter, ReconciliationSearch } from './search.js';
import { type BreakView, breakView, type NoteView } from './views.js';

export const MAX_BULK_BREAKS = 500;
/** Few, because a resolution may ask the provider, whose rate limit is shared with payments. */
const RESOLVED_AT_ONCE = 8;
/** The vault's subject for notes on breaks that concern no user of ours. */
const NO_USER = 'reconciliation';

export interface Resolution {
  readonly note: string;
  readonly adjustment?: AdjustmentRequest;
}

export interface BulkResult {
  readonly resolved: string[];
  readonly refused: { readonly id: string; readonly code: string; readonly detail: string }[];
}

/** What people do about breaks. */
@Injectable()
export class Breaks {
  constructor(
    private readonly ledger: Ledger,
    private readonly commands: CommandBus,
    private readonly search: ReconciliationSearch,
    private readonly vault: Vault,
    private readonly clock: Clock,
    private readonly providers: Providers,
  ) {}

  async list(filter: BreakFilter): Promise<Page<BreakView>> {
    const { items, nextCursor } = await this.search.breaks(filter);
    return { items: await Promise.all(items.map((state) => this.view(state))), nextCursor };
  }

  async get(breakId: string): Promise<BreakView> {
    return this.view(await this.read(breakId));
  }

  async note(breakId: string, text: string, origin: Origin): Promise<BreakView> {
    const note = await this.seal(text, await this.read(breakId));
    return this.view(await this.change(noteBreak, { breakId, note, by: actorOf(origin) }, origin));
  }

  async resolve(breakId: string, { note: text, adjustment: adjust }: Resolution, origin: Origin): Promise<BreakView> {
    const known = await this.read(breakId);
    const note = await this.seal(text, known);
    // The payment comes first: after a crash in between, the break is still open, and the next run clears it.
    const booking = adjust && known.status === 'open' ? await this.book(known, adjust, origin) : {};
    const resolving = { breakId, note, by: actorOf(origin), adjust, ...booking };
    const resolved = await this.change(resolveBreak, resolving, origin);
    if (adjust) await recordAdjustedRefund(this.ledger, this.commands, resolved.facts, origin);
    return this.view(resolved);
  }

  /** Each break stands alone: one that is refused does not stop the others. */
  async resolveAll(breakIds: readonly string[], resolution: Resolution, origin: Origin): Promise<BulkResult> {
    const result: BulkResult = { resolved: [], refused: [] };
    const resolve = async (id: string): Promise<void> => {
      try {
        await this.resolve(id, resolution, origin);
        result.resolved.push(id);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        result.refused.push({ id, code: error.code, detail: error.message });
      }
    };
    const waiting = [...new Set(breakIds)];
    while (waiting.length > 0) await Promise.all(waiting.splice(0, RESOLVED_AT_ONCE).map(resolve));
    return result;
  }

  private async book({ facts }: Break, adjust: AdjustmentRequest, origin: Origin): Promise<Partial<Resolving>> {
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

  private async read(breakId: string): Promise<Break> {
    return this.ledger.read(streamOfBreak(breakId), (stream) => getBreak(stream, breakId));
  }

  private change<Input extends { breakId: string }>(
    decider: Decider<Input>,
    input: Input,
    origin: Origin,
  ): Promise<Break> {
    const command = { stream: streamOfBreak(input.breakId), decider, input, origin };
    return this.ledger.transact(command, (stream) => getBreak(stream, input.breakId));
  }

  private async seal(text: string, { facts: { breakId, concerns } }: Break): Promise<Note> {
    const userKey = userKeyOfId(concerns) ?? NO_USER;
    const own = await this.vault.find(userKey);
    const key = own ?? (await this.vault.ensure(NO_USER));
    return { sealed: key.seal(text, breakId), sealedFor: own ? userKey : NO_USER };
  }

  private async view(state: Break): Promise<BreakView> {
    const open = async ({ sealed, sealedFor, by, at }: Break['notes'][number]): Promise<NoteView> => {
      const text = (await this.vault.find(sealedFor))?.tryOpen(sealed, state.facts.breakId) ?? null;
      return { text, by, at: toIso(at) };
    };
    return breakView(state, await Promise.all(state.notes.map(open)), this.clock.now());
  }
}
