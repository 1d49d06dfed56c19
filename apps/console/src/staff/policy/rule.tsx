import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { language, messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { term } from '../kit/terms.js';
import { Pill, Status } from '../kit/values.js';

const t = messages({
  en: {
    everyone: 'every agent',
    anything: 'Any operation',
    roles: (names: string) => `role ${names}`,
    agents: (names: string) => `agent ${names}`,
    purposes: (names: string) => `for ${names}`,
    override: 'Override',
  },
  zh: {
    everyone: '所有智能体',
    anything: '任何操作',
    roles: (names) => `角色 ${names}`,
    agents: (names) => `智能体 ${names}`,
    purposes: (names) => `用途 ${names}`,
    override: '例外',
  },
});

export type NodeRule = Schemas['NodeRule'];

export const OPERATIONS = ['read', 'write', 'execute'] as const;

export function titleOf({ title }: { title?: Schemas['Titles'] }, fallback: string): string {
  return title?.[language] ?? title?.en ?? fallback;
}

export function Rule({
  of: { effect, roles, agents, operations, purposes, override },
}: {
  of: NodeRule;
}): ReactElement {
  const parts = [
    operations?.map((operation) => term(operation)).join(', ') ?? t.anything,
    roles && t.roles(roles.join(', ')),
    agents && t.agents(agents.join(', ')),
    !roles && !agents && t.everyone,
    purposes && t.purposes(purposes.join(', ')),
  ];
  return (
    <span>
      <Status code={effect} /> {override && <Pill tone="yellow">{t.override}</Pill>}{' '}
      <Untrusted>{parts.filter(Boolean).join(' · ')}</Untrusted>
    </span>
  );
}
