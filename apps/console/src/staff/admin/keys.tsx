import { Group, NativeSelect, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Loaded, Page, Section } from '../kit/page.js';
import { Secret } from '../kit/secret.js';
import { useOwnId, useRole } from '../kit/session.js';
import { type Column, PagedTable } from '../kit/table.js';
import { choices, term } from '../kit/terms.js';
import { Id, Status, Time } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'API keys',
    hint: "Give each person a key of their own: its name is what the log shows. The host app's key is made only on the command line.",
    issue: 'Issue a key',
    holder: 'Who or what holds it',
    role: 'Role',
    created: 'Created',
    revokeHint: 'It stops working within a second, and its console sessions end. This cannot be undone.',
    own: 'You are signed in with this key.',
    rate: 'Rate limit',
    signedIn: 'Signed in to the console',
    nobody: 'Nobody is signed in',
    method: 'Signed in with',
    methods: { key: 'A key', oidc: 'Single sign-on' },
    until: 'Until',
    endSessions: 'End sessions',
    endHint: 'They are signed out everywhere. They can sign in again unless their key or account is taken away.',
    perSecond: 'Requests a second, on each instance',
    usual: (rate: string) => `It now has the default of ${rate}.`,
    special: 'Leave it empty to go back to the default.',
  },
  zh: {
    title: 'API 密钥',
    hint: '请为每个人单独签发密钥，日志中显示的就是密钥名称。宿主应用的密钥只能通过命令行创建。',
    issue: '签发密钥',
    holder: '持有人或系统',
    role: '角色',
    created: '创建时间',
    revokeHint: '密钥将在一秒内失效，其控制台会话随之结束。此操作无法撤销。',
    own: '您当前正使用此密钥登录。',
    rate: '限流',
    signedIn: '已登录控制台的人员',
    nobody: '当前无人登录',
    method: '登录方式',
    methods: { key: '密钥', oidc: '单点登录' },
    until: '有效期至',
    endSessions: '结束会话',
    endHint: '对方将在所有设备上退出登录。除非撤销其密钥或账号，否则仍可重新登录。',
    perSecond: '每个实例每秒的请求数',
    usual: (rate) => `当前使用默认值 ${rate}。`,
    special: '留空则恢复默认值。',
  },
});

type Key = Schemas['ApiKey'];

const ROLES: Key['role'][] = ['finance', 'auditor', 'reviewer', 'admin', 'orchestrator'];

function RateField({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getRateLimit', { path: { id } })}>
      {({ perSecond, isDefault }) => (
        <TextInput
          key={`${perSecond} ${String(isDefault)}`}
          name="perSecond"
          inputMode="numeric"
          label={t.perSecond}
          description={isDefault ? t.usual(count(perSecond)) : t.special}
          defaultValue={isDefault ? '' : perSecond}
        />
      )}
    </Loaded>
  );
}

function KeyActions({ of: { id, name, revokedAt } }: { of: Key }): ReactElement | null {
  const [isAdmin, ownId, path] = [useRole('admin'), useOwnId(), { id }];
  if (!isAdmin || revokedAt !== undefined) return null;
  const limit = (answers: Answers): Promise<unknown> => {
    const perSecond = answers.optionalInteger('perSecond');
    return perSecond === undefined ? api.removeRateLimit({ path }) : api.setRateLimit({ path, body: { perSecond } });
  };
  return (
    <Group gap={4} justify="flex-end">
      <Action look="row" label={t.rate} verb={w.save} submit={limit} done={w.saved}>
        <RateField id={id} />
      </Action>
      <Action
        look="row"
        danger
        label={w.revoke}
        title={`${w.revoke} · ${name}`}
        hint={`${t.revokeHint} ${id === ownId ? t.own : ''}`}
        submit={() => api.revokeKey({ path })}
        done={term('revoked')}
      />
    </Group>
  );
}

const COLUMNS: Column<Key>[] = [
  { head: w.name, cell: ({ name }) => <Untrusted>{name}</Untrusted> },
  { head: t.role, cell: ({ role }) => term(role), minor: true },
  { head: w.id, cell: ({ id }) => <Id id={id} />, minor: true },
  { head: w.status, cell: ({ revokedAt }) => <Status code={revokedAt === undefined ? 'active' : 'revoked'} /> },
  { head: t.created, cell: ({ createdAt }) => <Time at={createdAt} />, minor: true },
  { cell: (key) => <KeyActions of={key} /> },
];

const MEMBER_COLUMNS: Column<Schemas['StaffProfile']>[] = [
  { head: w.name, cell: ({ name }) => <Untrusted>{name}</Untrusted> },
  { head: t.role, cell: ({ roles }) => roles.map((role) => term(role)).join(' · ') },
  { head: w.id, cell: ({ id }) => <Id id={id} />, minor: true },
  { head: t.method, cell: ({ method }) => t.methods[method], minor: true },
  { head: t.until, cell: ({ expiresAt }) => expiresAt && <Time at={expiresAt} />, minor: true },
  {
    cell: ({ id, name }) => (
      <Group justify="flex-end">
        <Action
          look="row"
          danger
          label={t.endSessions}
          title={`${t.endSessions} · ${name}`}
          hint={t.endHint}
          submit={() => api.closeStaffSessions({ path: { id } })}
          done={term('ended')}
        />
      </Group>
    ),
  },
];

export function Keys(): ReactElement {
  const isAdmin = useRole('admin');
  const issue = isAdmin && (
    <Action
      look="primary"
      label={t.issue}
      submit={(answers) =>
        api.issueKey({ body: { name: answers.text('name'), role: answers.oneOf('role', ROLES) ?? 'reviewer' } })
      }
      show={({ key }) => <Secret value={key} />}
    >
      <TextInput name="name" label={t.holder} required data-autofocus />
      <NativeSelect name="role" label={t.role} data={choices(ROLES)} />
    </Action>
  );
  return (
    <Page title={t.title} hint={t.hint} actions={issue}>
      <PagedTable list="listKeys" request={{}} label={t.title} columns={COLUMNS} />
      {isAdmin && (
        <Section title={t.signedIn}>
          <PagedTable
            list="listSignedInStaff"
            request={{}}
            label={t.signedIn}
            columns={MEMBER_COLUMNS}
            empty={[t.nobody]}
          />
        </Section>
      )}
    </Page>
  );
}
