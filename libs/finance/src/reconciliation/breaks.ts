import { Injectable } from '@nestjs/common';
import type { Page } from '#database';
import { type Decider, Ledger, type Origin, userKeyOfId } from '#ledger';
import { Refusal } from '#refusal';
import { Clock, toIso } from '#time';
import { Vault } from '#vault';
import {
  type AdjustmentRequest,
  type Break,
  getBreak,
  type Note,
  noteBreak,
  resolveBreak,
  streamOfBreak,
} from './domain/breaks.js';
import { actorOf } from './domain/runs.js';
import { recordAdjustedRefund } from './outside-refunds.js';
import { type BreakFilter, ReconciliationSearch } from './search.js';
import { type BreakView, breakView, type NoteView } from './views.js';

export const MAX_BULK_BREAKS = 500;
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
    private readonly search: ReconciliationSearch,
    private readonly vault: Vault,
    private readonly clock: Clock,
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
    const note = await this.seal(text, await this.read(breakId));
    const resolved = await this.change(resolveBreak, { breakId, note, by: actorOf(origin), adjust }, origin);
    if (adjust) await recordAdjustedRefund(this.ledger, resolved.facts, origin);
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
    await Promise.all([...new Set(breakIds)].map(resolve));
    return result;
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
