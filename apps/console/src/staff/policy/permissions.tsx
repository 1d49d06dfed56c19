import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { useVersioned, type Versioned } from '../kit/api.js';
import { FilterTabs, useFilters } from '../kit/filters.js';
import { Action, Pair } from '../kit/form.js';
import { Loaded, Page } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, DataTable } from '../kit/table.js';
import { Code } from '../kit/values.js';
import { w } from '../kit/words.js';
import { Desk } from './desk.js';
import { type Editing, useDraft, without } from './draft.js';
import { History } from './history.js';
import { JsonEditor } from './json-editor.js';
import { titleOf } from './rule.js';
import { Tree } from './tree.js';
import { Why } from './why.js';

const t = messages({
  en: {
    title: 'Permissions',
    hint: 'Which agents may ask for which data, and for what purpose.',
    views: { tree: 'Tree', purposes: 'Purposes', explain: 'Why was this denied?', history: 'History' },
    add: 'Add a purpose',
    taken: 'The policy already has this purpose.',
    english: 'English name',
    chinese: 'Chinese name',
  },
  zh: {
    title: '数据权限',
    hint: '哪些智能体可以出于何种用途请求哪些数据。',
    views: { tree: '权限树', purposes: '用途', explain: '为什么被拒绝？', history: '历史版本' },
    add: '添加用途',
    taken: '策略中已有该用途。',
    english: '英文名称',
    chinese: '中文名称',
  },
});

type Rules = Schemas['AccessRules'];
type Purpose = Schemas['AccessPurpose'] & { id: string };

const VIEWS = ['tree', 'purposes', 'explain', 'history'] as const;

function PurposeForm({
  editing: { document, edit },
  purpose,
}: {
  editing: Editing<Rules>;
  purpose?: Purpose;
}): ReactElement {
  const { purposes = {} } = document;
  const save = (answers: Answers): Promise<void> => {
    const id = purpose?.id ?? answers.text('id');
    if (!purpose && Object.hasOwn(purposes, id)) throw new Error(t.taken);
    const title = { en: answers.text('en'), zh: answers.optional('zh') };
    return edit({
      purposes: { ...purposes, [id]: { title, roles: answers.list('roles'), fields: answers.list('fields') } },
    });
  };
  const opener = purpose ? ({ look: 'row', label: w.edit, title: purpose.id } as const) : { label: t.add };
  return (
    <Action {...opener} verb={w.toDraft} submit={save}>
      {!purpose && <TextInput name="id" label={w.id} required data-autofocus />}
      <Pair>
        <TextInput name="en" label={t.english} defaultValue={purpose?.title?.en} required />
        <TextInput name="zh" label={t.chinese} defaultValue={purpose?.title?.zh} />
      </Pair>
      <TextInput
        name="roles"
        label={w.roles}
        description={w.commas}
        defaultValue={purpose?.roles.join(', ')}
        required
      />
      <TextInput
        name="fields"
        label={w.fields}
        description={w.commas}
        defaultValue={purpose?.fields.join(', ')}
        required
      />
    </Action>
  );
}

function Purposes({ editing }: { editing: Editing<Rules> }): ReactElement {
  const { purposes = {} } = editing.document;
  const isAdmin = useRole('admin');
  const remove = (id: string): Promise<void> => editing.edit({ purposes: without(purposes, id) });
  const columns: Column<Purpose>[] = [
    { head: w.purpose, cell: (purpose) => <Untrusted>{titleOf(purpose, purpose.id)}</Untrusted> },
    { head: w.roles, cell: ({ roles }) => <Code>{roles.join(', ')}</Code>, minor: true },
    { head: w.fields, cell: ({ fields }) => <Code>{fields.join(', ')}</Code> },
    {
      cell: (purpose) =>
        isAdmin && (
          <>
            <PurposeForm editing={editing} purpose={purpose} />
            <Action
              look="row"
              danger
              label={w.remove}
              title={purpose.id}
              verb={w.toDraft}
              submit={() => remove(purpose.id)}
            />
          </>
        ),
    },
  ];
  const rows = Object.entries(purposes).map(([id, purpose]) => ({ ...purpose, id }));
  return <DataTable label={t.views.purposes} rows={rows} columns={columns} />;
}

function Editor({ inForce }: { inForce: Versioned<Rules> }): ReactElement {
  const editing = useDraft('access', inForce);
  const view = useFilters().oneOf('view', VIEWS) ?? 'tree';
  const actions = useRole('admin') && (
    <>
      {view === 'purposes' && <PurposeForm editing={editing} />}
      <JsonEditor document={editing.document} verb={w.toDraft} save={editing.edit} />
    </>
  );
  return (
    <Page title={t.title} hint={t.hint} actions={actions}>
      <Desk kind="access" etag={inForce.etag} draft={editing.draft} />
      <FilterTabs name="view" value={view} codes={VIEWS} labelOf={(code) => t.views[code]} />
      {view === 'tree' && <Tree editing={editing} />}
      {view === 'purposes' && <Purposes editing={editing} />}
      {view === 'explain' && <Why policy={inForce.document} />}
      {view === 'history' && <History kind="access" etag={inForce.etag} />}
    </Page>
  );
}

export function Permissions(): ReactElement {
  return <Loaded query={useVersioned('getAccessPolicy')}>{(inForce) => <Editor inForce={inForce} />}</Loaded>;
}
