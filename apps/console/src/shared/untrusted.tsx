import type { ReactElement } from 'react';
import { messages } from './language.js';

const t = messages({
  en: { agent: 'Written by the agent', merchant: 'Written by the merchant', provider: 'From the provider' },
  zh: { agent: '由智能体填写', merchant: '由商户填写', provider: '来自支付机构' },
});

/** Controls that reorder or hide text, with which "10" can be made to read as "01". */
const UNSEEN = /[\u202a-\u202e\u2066-\u2069]|(?![\n\t\r])\p{Cc}/gu;

const shown = (text: string): string => text.replace(UNSEEN, '\ufffd');

/** A name or other short text that someone else wrote. It stays text, and cannot reorder what is around it. */
export function Untrusted({ children }: { children: string }): ReactElement {
  return <bdi className="untrusted">{shown(children)}</bdi>;
}

type QuoteProps = { children: string } & ({ by: keyof typeof t } | { caption: string });

/** Someone else's words, framed and attributed so that they cannot pass for the page's own. */
export function Quoted(props: QuoteProps): ReactElement {
  return (
    <figure className="untrusted-quote">
      <figcaption>{'by' in props ? t[props.by] : props.caption}</figcaption>
      <blockquote>
        <Untrusted>{props.children}</Untrusted>
      </blockquote>
    </figure>
  );
}
