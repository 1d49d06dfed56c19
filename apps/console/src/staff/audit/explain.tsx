import { Button, List, Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import { Link } from 'wouter';
import type { Schemas } from '#client';
import { language, messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { useApi } from '../kit/api.js';
import { eventName, eventTone, outcomeOf } from '../kit/events.js';
import { Facts, Loaded, Note, Page, Section, Split, Timeline } from '../kit/page.js';
import { reasonName } from '../kit/reasons.js';
import { Receipt } from '../kit/receipt.js';
import { term } from '../kit/terms.js';
import { Amount, amount, Code, Id, Json, pathTo, Stamp, Status, To } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    summary: 'In sentences',
    proposal: 'When it was proposed',
    confirmation: 'When the user confirmed',
    replayed: 'Decided again just now from the recorded inputs, every step comes out as it was recorded.',
    diverged: 'Decided again, at least one step does not come out as it was recorded.',
    outcome: 'Outcome',
    reasons: 'Reasons',
    needed: 'Approval',
    verifiedBy: 'Amount verified by',
    quote: 'Quote',
    mandate: 'Mandate',
    factor: 'Factor',
    policy: 'Policy version',
    leftToday: 'Left that day',
    grounds: 'All that the rules saw',
    steps: 'Commits',
  },
  zh: {
    summary: '文字说明（英文）',
    proposal: '发起时的判定',
    confirmation: '用户确认时的判定',
    replayed: '刚刚根据记录的输入重新判定，每一步的结果都与记录一致。',
    diverged: '重新判定后，至少有一步的结果与记录不一致。',
    outcome: '结果',
    reasons: '原因',
    needed: '确认方式',
    verifiedBy: '金额核对依据',
    quote: '报价',
    mandate: '代扣授权',
    factor: '验证方式',
    policy: '策略版本',
    leftToday: '当日剩余额度',
    grounds: '规则所依据的全部事实',
    steps: '提交记录',
  },
});

type Explanation = Schemas['ExplainedPayment'];

function Judgement({
  of: judgement,
  currency,
}: {
  of: Explanation['judgements'][number];
  currency: string;
}): ReactElement {
  const { moment, outcome, tier, reasons, amountVerifiedBy, quote, mandate, factor, policyVersion } = judgement;
  const leftMinor = judgement.remaining?.dailyMinor;
  return (
    <Section title={t[moment]}>
      <Facts
        of={[
          [t.outcome, <Status code={outcome} />],
          [t.reasons, reasons.map(({ code }) => reasonName(code)).join(' · ')],
          [t.needed, outcome !== 'rejected' && term(tier)],
          [t.verifiedBy, amountVerifiedBy && term(amountVerifiedBy)],
          [t.quote, quote && <Amount of={quote} />],
          [t.mandate, mandate && <Id id={mandate.id} />],
          [t.factor, factor && term(factor)],
          [t.leftToday, typeof leftMinor === 'number' && amount(leftMinor, currency)],
          [t.policy, policyVersion],
        ]}
      />
      <Json value={judgement} label={t.grounds} />
    </Section>
  );
}

function Steps({ of: { steps, stream } }: { of: Explanation }): ReactElement {
  return (
    <Timeline
      of={steps.map(({ at, actor, revision, events, fault }) => ({
        key: revision,
        tone: fault ? 'red' : eventTone(outcomeOf(events)),
        title: eventName(outcomeOf(events)),
        meta: <Stamp at={at} actor={actor} />,
        body: (
          <>
            <To href={pathTo('/streams', { stream, from: revision, at: revision })}>
              <Code>{`#${revision}`}</Code>
            </To>
            {fault && <Note tone="red">{fault.detail}</Note>}
          </>
        ),
      }))}
    />
  );
}

function ExplanationView({ of: payment }: { of: Explanation }): ReactElement {
  const { paymentId, traceId, currency, summary, judgements, replayed } = payment;
  const actions = (
    <>
      <Receipt paymentId={paymentId} />
      <Button component={Link} href={`/traces/${traceId}`} size="xs" variant="default">
        {w.trace}
      </Button>
    </>
  );
  const title = amount(payment.amountMinor, currency);
  return (
    <Page title={title} badge={<Status code={payment.status} />} hint={<Id id={paymentId} />} actions={actions}>
      <Note tone={replayed ? 'green' : 'red'}>{replayed ? t.replayed : t.diverged}</Note>
      <Split>
        <Stack gap="lg">
          {judgements.map((judgement, index) => (
            <Judgement key={index} of={judgement} currency={currency} />
          ))}
          <Section title={t.summary}>
            <List size="sm" spacing={4} lang={language === 'en' ? undefined : 'en'}>
              {summary.map((sentence, index) => (
                <List.Item key={index}>
                  <Untrusted>{sentence}</Untrusted>
                </List.Item>
              ))}
            </List>
          </Section>
        </Stack>
        <Section title={t.steps}>
          <Steps of={payment} />
        </Section>
      </Split>
    </Page>
  );
}

export function ExplainPage({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('explainPayment', { path: { id } })}>{(payment) => <ExplanationView of={payment} />}</Loaded>
  );
}
