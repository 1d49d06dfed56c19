import type { Exchange } from '../workload/client.js';

// A restore or a failover leaves two logs that share a beginning: the lost one and the one that goes on. A position
// means something in only one of them, so each is held to its own view of the exchanges.

const unanswered = (exchange: Exchange): Exchange => ({ ...exchange, reply: undefined, refusal: undefined });

/** A call that was under way during the loss may have been answered from either log. */
export const spansLoss = ({ sentAfterLoss, answeredAfterLoss }: Exchange): boolean =>
  !sentAfterLoss && answeredAfterLoss === true;

export function inLostLog(exchange: Exchange): Exchange {
  if (spansLoss(exchange)) return { ...exchange, answeredAt: Infinity };
  return exchange.sentAfterLoss ? unanswered(exchange) : exchange;
}

/** `kept` is the last position that the two logs share. */
export function inKeptLog(exchange: Exchange, kept: number): Exchange {
  const { sentAfterLoss, sentAt, longBefore, answeredAt = Infinity } = exchange;
  if (sentAfterLoss || (answeredAt <= kept && !spansLoss(exchange))) return exchange;
  const seen = { ...exchange, sentAt: Math.min(sentAt, kept), longBefore: Math.min(longBefore, kept) };
  return spansLoss(exchange) ? seen : unanswered(seen);
}
