import { Injectable } from '@nestjs/common';
import { Deployment, type User } from '#context/directory';
import type { Caller, TaskAgent } from '#context/identity';
import { MAX_TURNS, openTurn, scopedKey, sealTurn, TaskContext, turnsOf } from '#context/tasks';
import { Ledger } from '#core/ledger';
import { Refusal } from '#core/refusal';
import type { Intent } from '../domain/events.js';
import { PAYMENT_ID } from '../domain/ids.js';
import { payingTask, WORDS_CHANGED } from '../domain/in-task.js';
import type { Order } from '../domain/order-check.js';
import type { Proposal } from '../domain/propose.js';
import { findQuote } from '../domain/quotes.js';
import { FactFinder } from '../fact-finder.js';
import { compareItems, itemsOf, type Quoted } from '../quote-items.js';
import { fingerprintOf } from './fingerprint.js';
import { type FoundOrder, OrderFinder } from './order-finder.js';
import { type Parties, PartyFinder } from './parties.js';

/** How often a task's words are read again, when the user speaks between the reading and the decision. */
const MAX_REREADINGS = 3;

/** With a task token, the user, the agent and the words are the task's. */
export interface PaymentRequest extends Omit<Intent, 'paymentId' | 'agentId'>, Partial<Parties> {
  /** The user's own words, exactly as they gave them. */
  readonly utterance?: string;
  readonly expiresInSeconds?: number;
}

/** Turns a request into the decider's input, for a payment and for its dry run alike. */
@Injectable()
export class Proposals {
  constructor(
    private readonly deployment: Deployment,
    private readonly facts: FactFinder,
    private readonly parties: PartyFinder,
    private readonly orders: OrderFinder,
    private readonly tasks: TaskContext,
    private readonly ledger: Ledger,
  ) {}

  /** Calls `decide` with the proposal, and again if the user spoke between the reading of their words and the decision. */
  async submit<Result>(
    request: PaymentRequest,
    idempotencyKey: string,
    caller: Caller,
    decide: (proposal: Proposal, user: User) => Promise<Result>,
  ): Promise<Result> {
    const { principal } = caller;
    const { user, agentId } = await this.parties.of(request, caller);
    const proposal = this.prepare(request, agentId, user, scopedKey(caller, idempotencyKey));
    if (principal.role !== 'agent') {
      const { utterance = '' } = request;
      const found = utterance.trim() === '' ? undefined : await this.orders.find([{ utterance }], proposal.intent);
      return decide(withOrder(proposal, found, user), user);
    }
    for (let rereadings = 0; ; rereadings++) {
      try {
        return await decide(await this.inTask(proposal, user, principal), user);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== WORDS_CHANGED || rereadings === MAX_REREADINGS) throw error;
      }
    }
  }

  /** The fingerprint leaves the task's words out, so a retry finds its payment whatever has been said since. */
  private async inTask(proposal: Proposal, user: User, agent: TaskAgent): Promise<Proposal> {
    const { intent, facts } = proposal;
    const claim = this.tasks.claim(agent);
    const turns = await this.ledger.read(user.stream, (view) => turnsOf(view, payingTask(view, claim)));
    const plain = turns.map((turn) => openTurn(user.key, turn));
    const found = turns.length === 0 ? undefined : await this.orders.find(plain, intent);
    const ordering = found && turns[found.turn];
    const enabled = claim.agents.every((each) => each.enabled);
    const order = found && {
      ...found.order,
      // A full task may have had to refuse the user's last word.
      standing: turns.length >= MAX_TURNS && found.order.standing === 'ordered' ? 'in_doubt' : found.order.standing,
      ...(await this.quoted(found.order, intent, user)),
    };
    return {
      ...withOrder(proposal, found, user),
      order,
      facts: { ...facts, agent: facts.agent && { ...facts.agent, enabled } },
      hearing: {
        ...claim,
        turns: turns.length,
        utteranceId: ordering?.utteranceId,
        digest: ordering?.digest,
        // A yes to "Shall I order it?" reads the same for any purchase, so the payment's terms tell one from another.
        gists: found?.gists.map((gist) => fingerprintOf(user.key, [gist, intent.merchantId, intent.amountMinor])),
      },
    };
  }

  /** The quote is opened only where the order has a count to compare it with. */
  private async quoted({ quantity, isOne }: Order, { quoteId }: Intent, { stream, key }: User): Promise<Quoted> {
    if (quoteId === undefined || (quantity === undefined && !isOne)) return {};
    const quote = await this.ledger.read(stream, (view) => findQuote(view, quoteId));
    return quote ? compareItems(itemsOf(quote, key), quantity ?? 1) : {};
  }

  private prepare(request: PaymentRequest, agentId: string, { userKey, key }: User, idempotencyKey: string): Proposal {
    const { merchantId, amountMinor, currency, reference, quoteId, mandateId, utterance, expiresInSeconds } = request;
    const paymentId = this.deployment.idFor(PAYMENT_ID.prefix, userKey, idempotencyKey);
    const intent = { paymentId, agentId, merchantId, amountMinor, currency, reference, quoteId, mandateId };
    return {
      intent,
      fingerprint: fingerprintOf(key, [
        agentId,
        merchantId,
        amountMinor,
        currency,
        reference,
        quoteId,
        mandateId,
        utterance,
        expiresInSeconds,
      ]),
      openSeconds: expiresInSeconds,
      facts: this.facts.about(intent, userKey),
    };
  }
}

function withOrder(proposal: Proposal, found: FoundOrder | undefined, { key }: User): Proposal {
  if (!found) return proposal;
  const utteranceId = `utt${proposal.intent.paymentId.slice(PAYMENT_ID.prefix.length)}`;
  return { ...proposal, utterance: sealTurn(key, utteranceId, found.excerpt), order: found.order };
}
