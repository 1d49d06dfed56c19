import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { DAY_MS } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import type { Answers } from '../kit/answers.js';
import { Pair } from '../kit/form.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    firstDay: 'First day (UTC)',
    lastDay: 'Last day (UTC)',
  },
  zh: {
    firstDay: '首日（UTC）',
    lastDay: '末日（UTC）',
  },
});

const PROVIDERS = ['stripe', 'alipay', 'sandbox', 'external'];

export function ProviderField(props: { required?: boolean; description?: string }): ReactElement {
  return (
    <>
      <TextInput name="provider" label={w.provider} list="providers" autoComplete="off" {...props} />
      <datalist id="providers">
        {PROVIDERS.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function DayRange(): ReactElement {
  return (
    <Pair>
      <TextInput type="date" name="from" label={t.firstDay} />
      <TextInput type="date" name="to" label={t.lastDay} />
    </Pair>
  );
}

/** Reads a `DayRange`. */
export function rangeOf(answers: Answers): { from?: string; to?: string } {
  const start = (day: string | undefined, laterMs: number): string | undefined =>
    day && new Date(Date.parse(day) + laterMs).toISOString();
  return { from: start(answers.optional('from'), 0), to: start(answers.optional('to'), DAY_MS) };
}
