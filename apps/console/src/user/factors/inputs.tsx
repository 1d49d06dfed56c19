import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { Objection } from '../kit/faults.js';
import { t } from './words.js';

interface DigitsProps {
  name: string;
  label: string;
  description?: string;
  autoFocus?: boolean;
}

export function PinInput(props: DigitsProps): ReactElement {
  return <TextInput {...props} size="md" type="password" inputMode="numeric" autoComplete="off" />;
}

export function CodeInput(props: Pick<DigitsProps, 'description' | 'autoFocus'>): ReactElement {
  return <TextInput {...props} name="code" label={t.code} size="md" inputMode="numeric" autoComplete="one-time-code" />;
}

export function checkedPin(pin: string): string {
  if (!/^\d{4,12}$/.test(pin)) throw new Objection(t.pinDigits);
  return pin;
}

export function checkedCode(code: string): string {
  if (!/^\d{6}$/.test(code)) throw new Objection(t.sixDigits);
  return code;
}
