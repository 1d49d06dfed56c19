import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import type { Answers } from '../kit/answers.js';
import { useVersioned, type Versioned } from '../kit/api.js';
import { FilterTabs, useFilters } from '../kit/filters.js';
import { Action, MoneyField, Pair } from '../kit/form.js';
import { Facts, Loaded, Page, Section } from '../kit/page.js';
import { type Column, DataTable } from '../kit/table.js';
import { amount } from '../kit/values.js';
import { w } from '../kit/words.js';
import { settingName } from './changes.js';
import { Desk } from './desk.js';
import { type Editing, useDraft, without } from './draft.js';
import { History } from './history.js';
import { JsonEditor } from './json-editor.js';

const t = messages({
  en: {
    title: 'Payment policy',
    hint: 'What goes through alone, what needs the user, and what is refused. Edits collect in a draft.',
    views: { rules: 'Rules', history: 'History' },
    limits: 'Limits for each user',
    add: 'Add a currency',
    present: (currency: string) => `The policy already has ${currency}.`,
    removeHint: 'Nobody can pay in a currency that the policy lacks.',
    velocity: 'Velocity',
    categories: 'Categories',
    night: 'Night alerts',
    confirmation: 'Confirmations',
    external: "The host's checkout",
  },
  zh: {
    title: '支付策略',
    hint: '哪些付款自动放行、哪些需要用户确认、哪些被拦截。修改会先汇入草稿。',
    views: { rules: '规则', history: '历史版本' },
    limits: '每位用户的限额',
    add: '添加币种',
    present: (currency) => `策略中已有 ${currency}。`,
    removeHint: '策略中没有的币种无法用于付款。',
    velocity: '频次',
    categories: '类目',
    night: '夜间告警',
    confirmation: '用户确认',
    external: '宿主收银台',
  },
});

type Rules = Schemas['PaymentRules'];
type Limits = Schemas['CurrencyRules'];

const VIEWS = ['rules', 'history'] as const;
const LIMITS = [
  'autoMaxMinor',
  'autoDailyMinor',
  'strongFromMinor',
  'singleMinor',
  'dailyMinor',
  'monthlyMinor',
] as const;
const THRESHOLDS = ['nightAlertFromMinor', 'refundApprovalAboveMinor'] as const;
const SECTIONS = ['velocity', 'categories', 'confirmation', 'night', 'external'] as const;

function limitsIn(answers: Answers, currency: string): Limits {
  const given = [...LIMITS, ...THRESHOLDS.filter((name) => answers.text(name) !== '')];
  return Object.fromEntries(given.map((name) => [name, answers.minor(name, currency)])) as unknown as Limits;
}

function LimitsForm({
  editing: { document, edit },
  currency,
}: {
  editing: Editing<Rules>;
  currency?: string;
}): ReactElement {
  const { currencies = {} } = document;
  const save = (answers: Answers): Promise<void> => {
    const code = currency ?? answers.currency('currency');
    if (currency === undefined && code in currencies) throw new Error(t.present(code));
    return edit({ currencies: { ...currencies, [code]: limitsIn(answers, code) } });
  };
  const opener = currency === undefined ? { label: t.add } : ({ look: 'row', label: w.edit, title: currency } as const);
  return (
    <Action {...opener} verb={w.toDraft} submit={save}>
      {currency === undefined && <TextInput name="currency" label={w.currency} required data-autofocus />}
      <Pair>
        {[...LIMITS, ...THRESHOLDS].map((name, index) => (
          <MoneyField
            key={name}
            name={name}
            label={settingName(name)}
            required={index < LIMITS.length}
            currency={currency ?? ''}
            amountMinor={currencies[currency ?? '']?.[name]}
          />
        ))}
      </Pair>
    </Action>
  );
}

function LimitsTable({ editing }: { editing: Editing<Rules> }): ReactElement {
  const { currencies = {} } = editing.document;
  type Row = Limits & { id: string };
  const remove = (id: string): Promise<void> => editing.edit({ currencies: without(currencies, id) });
  const columns: Column<Row>[] = [
    { head: w.currency, cell: ({ id }) => id },
    ...LIMITS.map((name, index) => ({
      head: settingName(name),
      cell: (row: Row) => amount(row[name], row.id),
      right: true,
      minor: index > 0,
    })),
    {
      cell: ({ id }) => (
        <>
          <LimitsForm editing={editing} currency={id} />
          <Action
            look="row"
            danger
            label={w.remove}
            title={id}
            verb={w.toDraft}
            hint={t.removeHint}
            submit={() => remove(id)}
          />
        </>
      ),
    },
  ];
  const rows = Object.entries(currencies).map(([id, limits]) => ({ ...limits, id }));
  return (
    <Section title={t.limits} actions={<LimitsForm editing={editing} />}>
      <DataTable label={t.limits} rows={rows} columns={columns} />
    </Section>
  );
}

/** Every setting outside `currencies` is a whole number or a list of names. */
function Settings({ editing, name }: { editing: Editing<Rules>; name: (typeof SECTIONS)[number] }): ReactElement {
  const settings = Object.entries<number | string[]>({ ...editing.document[name] });
  const save = (answers: Answers): Promise<void> => {
    const read = settings.map(([key, was]) => [key, Array.isArray(was) ? answers.list(key) : answers.integer(key)]);
    return editing.edit({ [name]: Object.fromEntries(read) as object });
  };
  const form = (
    <Action look="row" label={w.edit} title={t[name]} verb={w.toDraft} submit={save}>
      {settings.map(([key, value]) => (
        <TextInput
          key={key}
          name={key}
          label={settingName(key)}
          description={Array.isArray(value) && w.commas}
          defaultValue={[value].flat().join(', ')}
        />
      ))}
    </Action>
  );
  const shown = (value: number | string[]): string =>
    Array.isArray(value) ? value.join(', ') || w.none : count(value);
  return (
    <div className="card">
      <Section title={t[name]} actions={form}>
        <Facts of={settings.map(([key, value]) => [settingName(key), shown(value)])} />
      </Section>
    </div>
  );
}

function Editor({ inForce }: { inForce: Versioned<Rules> }): ReactElement {
  const editing = useDraft('payments', inForce);
  const view = useFilters().oneOf('view', VIEWS) ?? 'rules';
  const json = <JsonEditor document={editing.document} verb={w.toDraft} save={editing.edit} />;
  return (
    <Page title={t.title} hint={t.hint} actions={json}>
      <Desk kind="payments" etag={inForce.etag} draft={editing.draft} />
      <FilterTabs name="view" value={view} codes={VIEWS} labelOf={(code) => t.views[code]} />
      {view === 'history' ? (
        <History kind="payments" etag={inForce.etag} />
      ) : (
        <>
          <LimitsTable editing={editing} />
          <div className="cards">
            {SECTIONS.map((name) => (
              <Settings key={name} editing={editing} name={name} />
            ))}
          </div>
        </>
      )}
    </Page>
  );
}

export function PaymentRules(): ReactElement {
  return <Loaded query={useVersioned('getPaymentPolicy')}>{(inForce) => <Editor inForce={inForce} />}</Loaded>;
}
