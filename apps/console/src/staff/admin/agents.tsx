import { Group, NativeSelect, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api } from '../kit/api.js';
import { Action, Pair } from '../kit/form.js';
import { Page } from '../kit/page.js';
import { SearchedTable } from '../kit/searched-table.js';
import type { Column } from '../kit/table.js';
import { choices, term } from '../kit/terms.js';
import { Code, Status } from '../kit/values.js';
import { w } from '../kit/words.js';
import { EntryForm } from './entry-form.js';

const t = messages({
  en: {
    title: 'Agents',
    hint: 'Users see these names when they are asked to approve something.',
    empty: 'No agents yet',
    add: 'Add an agent',
    model: 'Runs on',
    vendor: 'Vendor',
    off: 'Switch off',
    offHint: 'Within a second it can neither pay nor read, for any user.',
    on: 'Switch on',
  },
  zh: {
    title: '智能体',
    hint: '用户在确认请求时会看到这些名称。',
    empty: '暂无智能体',
    add: '添加智能体',
    model: '运行位置',
    vendor: '供应商',
    off: '停用',
    offHint: '一秒之内，它将无法再为任何用户付款或读取数据。',
    on: '启用',
  },
});

type Agent = Schemas['Agent'];

const MODELS: Agent['model'][] = ['cloud', 'local'];

function AgentForm({ agent }: { agent?: Agent }): ReactElement {
  const save = (id: string, answers: Answers): Promise<unknown> => {
    const host = { model: answers.oneOf('model', MODELS), vendor: answers.optional('vendor') };
    return api.saveAgent({ path: { id }, body: { name: answers.text('name'), roles: answers.list('roles'), ...host } });
  };
  return (
    <EntryForm list="listAgents" entry={agent} addLabel={t.add} save={save}>
      <TextInput name="roles" label={w.roles} description={w.commas} defaultValue={agent?.roles.join(', ')} />
      <Pair>
        <NativeSelect name="model" label={t.model} data={choices(MODELS)} defaultValue={agent?.model} />
        <TextInput name="vendor" label={t.vendor} defaultValue={agent?.vendor} />
      </Pair>
    </EntryForm>
  );
}

function KillSwitch({ agent: { id, enabled } }: { agent: Agent }): ReactElement {
  const label = enabled ? t.off : t.on;
  return (
    <Action
      look="row"
      danger={enabled}
      label={label}
      title={`${label} · ${id}`}
      hint={enabled && t.offHint}
      submit={() => (enabled ? api.disableAgent : api.enableAgent)({ path: { id } })}
      done={w.saved}
    />
  );
}

const COLUMNS: Column<Agent>[] = [
  { head: w.name, cell: ({ name }) => <Untrusted>{name}</Untrusted> },
  { head: w.id, cell: ({ id }) => <Code>{id}</Code>, minor: true },
  { head: w.roles, cell: ({ roles }) => <Code>{roles.join(', ')}</Code>, minor: true },
  { head: t.model, cell: ({ model, vendor }) => [term(model), vendor].filter(Boolean).join(' · '), minor: true },
  { head: w.status, cell: ({ enabled }) => <Status code={enabled ? 'enabled' : 'disabled'} /> },
  {
    cell: (agent) => (
      <Group gap={4} justify="flex-end">
        <AgentForm agent={agent} />
        <KillSwitch agent={agent} />
      </Group>
    ),
  },
];

export function Agents(): ReactElement {
  return (
    <Page title={t.title} hint={t.hint} actions={<AgentForm />}>
      <SearchedTable
        list="listAgents"
        by={['search', w.search]}
        label={t.title}
        columns={COLUMNS}

        empty={[t.empty]}
      />
    </Page>
  );
}
