import '@mantine/core/styles/Progress.css';
import { Button, Progress, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { Schemas } from '#client';
import { toDecimal } from '#core/money';
import { money } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { typedMinor } from '../../shared/typed.js';
import { useStepUp } from '../factors/step-up.js';
import { api, useAction } from '../kit/api.js';
import { Fault, Objection } from '../kit/faults.js';
import { Card, Facts, Form, Sheet } from '../kit/parts.js';

const t = messages({
  en: {
    title: (currency: string) => `Spending in ${currency}`,
    today: 'Today',
    month: 'This month',
    left: (left: string, limit: string) => `${left} left of ${limit}`,
    change: 'Change limits',
    hint: "The lower of your limit and the service's applies. Leave one empty to use the service's.",
    save: 'Save',
    notAnAmount: (name: string) => `${name}: enter an amount such as 50 or 1,200.`,
    names: {
      autoMaxMinor: 'Without asking, each',
      autoDailyMinor: 'Without asking, a day',
      strongFromMinor: 'Passkey or PIN from',
      singleMinor: 'Largest payment',
      dailyMinor: 'Daily limit',
      monthlyMinor: 'Monthly limit',
    },
  },
  zh: {
    title: (currency) => `${currency} 支出`,
    today: '今日',
    month: '本月',
    left: (left, limit) => `剩余 ${left}，限额 ${limit}`,
    change: '调整限额',
    hint: '以您的限额与平台限额中较低者为准。留空则使用平台限额。',
    save: '保存',
    notAnAmount: (name) => `${name}：请输入金额，如 50 或 1,200。`,
    names: {
      autoMaxMinor: '免确认单笔上限',
      autoDailyMinor: '免确认每日上限',
      strongFromMinor: '需验证身份的起点',
      singleMinor: '单笔限额',
      dailyMinor: '每日限额',
      monthlyMinor: '每月限额',
    },
  },
});

type Name = keyof typeof t.names;
const NAMES = Object.keys(t.names) as Name[];

interface LimitsProps {
  allowance: Schemas['CurrencyLimits'];
}

export function Limits({ allowance }: LimitsProps): ReactElement {
  const [isEditing, setEditing] = useState(false);
  const { currency, limits, remaining } = allowance;
  const amount = (amountMinor: number): string => money({ amountMinor, currency });
  const meter = (label: string, name: 'dailyMinor' | 'monthlyMinor'): ReactElement => {
    const share = limits[name] === 0 ? 1 : 1 - remaining[name] / limits[name];
    return (
      <div className="meter">
        <div className="spread">
          <span>{label}</span>
          {/* Under a limit that has since been lowered, more may have been spent than it allows. */}
          <strong>
            {(remaining[name] === 0 && limits[name] > 0 ? '≥ ' : '') + amount(limits[name] - remaining[name])}
          </strong>
        </div>
        <Progress value={share * 100} color={share >= 0.9 ? 'red' : undefined} aria-label={label} />
        <small>{t.left(amount(remaining[name]), amount(limits[name]))}</small>
      </div>
    );
  };
  const change = (
    <Button variant="subtle" size="compact-sm" onClick={() => setEditing(true)}>
      {t.change}
    </Button>
  );
  return (
    <Card title={t.title(currency)} action={change}>
      {meter(t.today, 'dailyMinor')}
      {meter(t.month, 'monthlyMinor')}
      <Facts of={NAMES.slice(0, 4).map((name) => [t.names[name], amount(limits[name])])} />
      {isEditing && <LimitsForm allowance={allowance} close={() => setEditing(false)} />}
    </Card>
  );
}

function parsed(name: Name, text: string, currency: string): number | undefined {
  if (text === '') return undefined;
  const amountMinor = typedMinor(text, currency);
  if (amountMinor === undefined || amountMinor < 0) throw new Objection(t.notAnAmount(t.names[name]));
  return amountMinor;
}

function LimitsForm({ allowance, close }: LimitsProps & { close: () => void }): ReactElement {
  const stepUp = useStepUp();
  const { currency, ownLimits } = allowance;
  const decimal = (amountMinor?: number): string =>
    amountMinor === undefined ? '' : toDecimal({ amountMinor, currency });
  const save = useAction((field: (name: string) => string) => {
    const limits = Object.fromEntries(NAMES.map((name) => [name, parsed(name, field(name), currency)]));
    return stepUp({
      subject: { action: 'set_limits', currency, limits: limits as Record<string, number> },
      summary: `${t.change} · ${currency}`,
      send: (factor) => api.setOwnLimits({ path: { currency }, body: { limits, factor } }),
    });
  });
  return (
    <Sheet title={`${t.change} · ${currency}`} onClose={close}>
      <Form onSubmit={(field) => save.mutate(field, { onSuccess: close })}>
        <p className="hint">{t.hint}</p>
        <div className="pairs">
          {NAMES.map((name) => (
            <TextInput
              key={name}
              name={name}
              label={t.names[name]}
              inputMode="decimal"
              autoComplete="off"
              defaultValue={decimal(ownLimits[name])}
              placeholder={ownLimits[name] === undefined ? decimal(allowance.limits[name]) : undefined}
            />
          ))}
        </div>
        <Fault error={save.error} />
        <Button type="submit" size="md" loading={save.isPending}>
          {t.save}
        </Button>
      </Form>
    </Sheet>
  );
}
