import type { CommitView } from '#oversight/trail';
import type { Page } from '#core/database';
import type { DomainEvent } from '#core/ledger';
import { formatMoney, type Money } from '#core/money';
import { print } from '../../deployment.js';
import { type DemoClient, styled, USER } from '../demo-client.js';

type Described = DomainEvent & Partial<Money & { reasons: { code: string }[]; sealed: string }>;

function describe({ type, amountMinor, currency, reasons, sealed }: Described): string {
  const showsAmount = ['IntentRecorded', 'QuoteRegistered', 'RefundRequested'].includes(type);
  if (showsAmount && amountMinor !== undefined && currency !== undefined)
    return `${type}(${formatMoney({ amountMinor, currency })})`;
  if (type === 'PaymentRejected') return `${type}(${reasons?.[0]?.code ?? ''})`;
  return sealed === undefined ? type : `${type}(sealed)`;
}

export async function eventStream(demo: DemoClient): Promise<void> {
  demo.scenario("The user's event stream, as an auditor reads it. Each line is one commit, chained by its hash");
  const { items } = await demo.call<Page<CommitView>>(
    demo.keys.auditor,
    `GET /v1/audit/trail?userId=${USER}&limit=1000`,
  );
  for (const { revision, hash, actor, events } of items.reverse()) {
    const header = `${String(revision).padStart(5)}  ${hash.slice(0, 8)}  ${(actor[0]?.role ?? '').padEnd(13)}`;
    print(styled('dim', header) + events.map(describe).join(' → '));
  }
}
