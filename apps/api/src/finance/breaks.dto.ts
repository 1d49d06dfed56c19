import { ADJUSTMENT_ACCOUNTS, type AdjustmentAccount } from '#books/journal';
import {
  BREAK_KINDS,
  BREAK_STATUSES,
  type BreakKind,
  type BreakStatus,
  type BreakView,
  type BulkResult,
  MAX_BULK_BREAKS,
  type NoteView,
  SIDE_STATUSES,
  type SideStatus,
} from '#books/reconciliation';
import { MAX_AMOUNT_MINOR } from '#core/money';
import { freeText, id, integer, listOf, nested, oneOf, Optional, refined, Required, slug } from '#core/validation';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';

const noteText = refined(freeText(2_000), ' must not be empty', (text: string) => text.trim() !== '');

export class BreaksQuery extends TimedPageQuery {
  @Optional(oneOf(BREAK_STATUSES)) status?: BreakStatus;
  @Optional(oneOf(BREAK_KINDS)) kind?: BreakKind;
  @Optional(slug) provider?: string;
  @Optional(id) paymentId?: string;
}

export class NewNote {
  @Required(noteText, 'Stored sealed.') note!: string;
}

class WholeAdjustment {
  @Required(oneOf(ADJUSTMENT_ACCOUNTS), 'The account that takes the other side.') against!: AdjustmentAccount;
}

class NewAdjustment extends WholeAdjustment {
  @Optional(
    integer(-MAX_AMOUNT_MINOR, MAX_AMOUNT_MINOR),
    "Positive into the provider's balance. By default, the break's difference.",
  )
  amountMinor?: number;
}

export class NewResolution extends NewNote {
  @Optional(nested(NewAdjustment), 'Posts to the journal.') adjustment?: NewAdjustment;
}

export class BulkResolution extends NewNote {
  @Required(listOf(id, MAX_BULK_BREAKS, 1)) ids!: string[];
  @Optional(nested(WholeAdjustment), "Posts each break's difference to the journal.") adjustment?: WholeAdjustment;
}

class BreakAmount {
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
}

class BreakSide extends BreakAmount {
  @Always(SIDE_STATUSES) standing!: SideStatus;
}

class BreakSides {
  @Sometimes(BreakSide) ledger!: BreakSide;
  @Sometimes(BreakSide) provider!: BreakSide;
  @Sometimes(BreakSide) statement!: BreakSide;
}

class BreakAdjustment extends BreakAmount {
  @Always(ADJUSTMENT_ACCOUNTS) against!: AdjustmentAccount;
}

class BreakNote implements NoteView {
  @Nullable('string', "Null once the payment's user has been erased.") text!: string | null;
  @Always(Actor) by!: Actor;
  @Always('time') at!: string;
}

export class Break implements Required<BreakView> {
  @Always('string') id!: string;
  @Always(BREAK_KINDS) kind!: BreakKind;
  @Always(BREAK_STATUSES) status!: BreakStatus;
  @Always(['payment', 'refund']) subject!: BreakView['subject'];
  @Always('string') provider!: string;
  @Always('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Always('string') paymentId!: string;
  @Sometimes('string') refundId!: string;
  @Sometimes('string', "The provider's name for a duplicate, or for a refund that we did not ask for.")
  reference!: string;
  @Always(BreakSides, 'What each side said when it was raised.') sides!: BreakSides;
  @Always(BreakAmount, "What the provider's balance has that the ledger does not account for.")
  difference!: BreakAmount;
  @Always('time') occurredAt!: string;
  @Always('time') raisedAt!: string;
  @Always('integer', 'Whole days for which it has been, or was, open.') ageDays!: number;
  @Sometimes('time') closedAt!: string;
  @Sometimes(Actor) resolvedBy!: Actor;
  @Sometimes(BreakAdjustment) adjustment!: BreakAdjustment;
  @Always({ list: BreakNote }) notes!: NoteView[];
}

export class BulkOutcome implements BulkResult {
  @Always({ list: 'string' }) resolved!: string[];
  @Always({ list: 'object' }, 'Each with its `id`, `code` and `detail`.') refused!: BulkResult['refused'];
}
