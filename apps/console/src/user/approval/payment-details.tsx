import type { ReactElement, ReactNode } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { Card } from '../kit/parts.js';
import { lineOf } from './items.js';

const t = messages({
  en: {
    words: 'Your words',
    shown: 'The assistant had said',
    order: 'Order',
    reference: 'Order number, as given by the agent',
  },
  zh: { words: '您的原话', shown: '助手之前说', order: '订单', reference: '订单号（由智能体提供）' },
});

export interface PaymentProps {
  payment: Schemas['Payment'];
}

/** One that was rejected only for its unlisted merchant waits too. */
export function waitsForUser({ status, approvalUrl }: Schemas['Payment']): boolean {
  return status === 'needs_confirmation' || (status === 'rejected' && approvalUrl !== undefined);
}

export function agentOf({ agentName, agentId }: Schemas['Payment']): ReactElement {
  return <Untrusted>{agentName ?? agentId}</Untrusted>;
}

export function merchantOf({ merchantName, merchantId }: Schemas['Payment']): ReactElement {
  return <Untrusted>{merchantName ?? merchantId}</Untrusted>;
}

export function OwnWords({ payment: { utterance, shown } }: PaymentProps): ReactNode {
  return (
    <>
      {shown?.trim() && <Quoted caption={t.shown}>{shown}</Quoted>}
      {utterance?.trim() && <Quoted caption={t.words}>{utterance}</Quoted>}
    </>
  );
}

export function Order({ payment: { items = [], reference, currency } }: PaymentProps): ReactNode {
  if (items.length === 0 && reference === undefined) return null;
  return (
    <Card title={t.order}>
      {items.length > 0 && <Quoted by="merchant">{items.map((item) => lineOf(item, currency)).join('\n')}</Quoted>}
      {reference !== undefined && <Quoted caption={t.reference}>{reference}</Quoted>}
    </Card>
  );
}
