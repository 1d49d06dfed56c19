import { Input, NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { useLocation } from 'wouter';
import type { Schemas } from '#client';
import { calendarDay, count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi } from '../kit/api.js';
import { Action, Pair } from '../kit/form.js';
import { Facts, Loaded, Note, Page, Section, Split } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, DataTable, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { amount, daysOf, Id, Status, Time, Who } from '../kit/values.js';
import { w } from '../kit/words.js';
import { DayRange, ProviderField, rangeOf } from './run-fields.js';
import { RunReport } from './runs.js';

const t = messages({
  en: {
    title: 'Statements',
    hint: 'Each import is checked against its own totals, and then reconciled with the ledger.',
    empty: 'No statements yet',
    emptyHint: 'Upload a report from Stripe, a bill from Alipay or WeChat Pay, or any CSV file.',
    rows: 'Rows',
    newRows: 'New rows',
    format: 'Format',
    digest: 'SHA-256',
    totals: 'Totals',
    gross: 'Gross',
    fees: 'Fees',
    net: 'Net',
    run: 'Reconciliation',
    upload: 'Upload a statement',
    import: 'Import',
    file: 'File',
    fileHint: 'CSV or ZIP. A file that is refused imports nothing, and a repeat counts once.',
    providerHint: 'Leave it empty to go by the format of the file.',
    more: 'More options',
    timeZone: 'Time zone of the file',
    encoding: 'Encoding',
    dateOrder: 'Dates',
    decimalMark: 'Amounts',
    detect: 'Detect',
    dmy: 'Day first',
    mdy: 'Month first',
    mapping: 'Column mapping, for any other CSV (JSON)',
    fetch: 'Fetch a bill',
    day: "Day, in the provider's time zone",
    imported: (rows: string) => `Rows imported: ${rows}`,
    incomplete: 'This import broke off. Upload the same file again to complete it.',
  },
  zh: {
    title: '对账单',
    hint: '每份对账单先核对其自带的合计，再与账本对账。',
    empty: '暂无对账单',
    emptyHint: '可上传 Stripe 报表、支付宝或微信支付账单，或任意 CSV 文件。',
    rows: '行数',
    newRows: '新增行数',
    format: '格式',
    digest: 'SHA-256',
    totals: '合计',
    gross: '总额',
    fees: '手续费',
    net: '净额',
    run: '对账结果',
    upload: '上传对账单',
    import: '导入',
    file: '文件',
    fileHint: 'CSV 或 ZIP。被拒绝的文件不会导入任何内容，重复上传只计一次。',
    providerHint: '留空则按文件格式判断。',
    more: '更多选项',
    timeZone: '文件所用时区',
    encoding: '编码',
    dateOrder: '日期格式',
    decimalMark: '金额格式',
    detect: '自动识别',
    dmy: '日在前',
    mdy: '月在前',
    mapping: '其他 CSV 的列映射（JSON）',
    fetch: '拉取账单',
    day: '账单日期（支付机构时区）',
    imported: (rows) => `已导入 ${rows} 行`,
    incomplete: '此次导入中断，请重新上传同一文件以完成导入。',
  },
});

type Statement = Schemas['Statement'];
type Total = Record<'kind' | 'currency', string> & Record<'count' | 'grossMinor' | 'feeMinor' | 'netMinor', number>;

/** A statement may have a gigabyte. */
const UPLOAD_TIMEOUT_MS = 60 * 60_000;

function upload(answers: Answers): Promise<Statement> {
  const query = {
    ...rangeOf(answers),
    provider: answers.optional('provider'),
    timeZone: answers.optional('timeZone'),
    encoding: answers.optional('encoding'),
    dateOrder: answers.oneOf('dateOrder', ['dmy', 'mdy']),
    decimalMark: answers.oneOf('decimalMark', ['.', ',']),
    mapping: answers.optional('mapping'),
  };
  return api.importStatement({ query, body: answers.file('file'), timeoutMs: UPLOAD_TIMEOUT_MS });
}

function ImportActions(): ReactElement {
  const [, navigate] = useLocation();
  const after = {
    done: ({ rowCount }: Statement) => t.imported(count(rowCount)),
    onDone: ({ id }: Statement) => navigate(`/statements/${id}`),
  };
  const detect = { value: '', label: t.detect };
  const orders = [detect, { value: 'dmy', label: t.dmy }, { value: 'mdy', label: t.mdy }];
  const marks = [detect, { value: '.', label: '1,234.50' }, { value: ',', label: '1.234,50' }];
  const fetchBill = (answers: Answers): Promise<Statement> =>
    api.fetchStatement({ body: { provider: answers.text('provider'), day: answers.text('day') } });
  return (
    <>
      <Action label={t.fetch} submit={fetchBill} {...after}>
        <NativeSelect name="provider" label={w.provider} data={['alipay', 'sandbox']} />
        <TextInput type="date" name="day" label={t.day} required />
      </Action>
      <Action look="primary" label={t.upload} verb={t.import} submit={upload} {...after}>
        <Input.Wrapper id="statement-file" label={t.file} description={t.fileHint}>
          <input id="statement-file" className="file" type="file" name="file" required />
        </Input.Wrapper>
        <ProviderField description={t.providerHint} />
        <DayRange />
        <details>
          <summary>{t.more}</summary>
          <Stack gap="sm" mt="sm">
            <Pair>
              <TextInput name="timeZone" label={t.timeZone} placeholder="Asia/Shanghai" />
              <TextInput name="encoding" label={t.encoding} placeholder="gbk" />
              <NativeSelect name="dateOrder" label={t.dateOrder} data={orders} />
              <NativeSelect name="decimalMark" label={t.decimalMark} data={marks} />
            </Pair>
            <Textarea name="mapping" label={t.mapping} rows={4} classNames={{ input: 'code' }} />
          </Stack>
        </details>
      </Action>
    </>
  );
}

const periodOf = (statement: Statement): string =>
  statement.billDay ? calendarDay(statement.billDay) : daysOf(statement);

const COLUMNS: Column<Statement>[] = [
  { head: w.period, cell: periodOf },
  { head: w.provider, cell: ({ provider }) => provider },
  { head: w.status, cell: ({ status }) => <Status code={status} /> },
  { head: t.rows, cell: ({ rowCount }) => count(rowCount), right: true },
  { head: w.by, cell: ({ importedBy }) => <Who actor={importedBy} />, minor: true },
  { head: w.time, cell: ({ startedAt }) => <Time at={startedAt} />, minor: true },
];

export function Statements(): ReactElement {
  return (
    <Page title={t.title} hint={t.hint} actions={useRole('finance') && <ImportActions />}>
      <PagedTable
        list="listStatements"
        request={{}}
        label={t.title}
        columns={COLUMNS}
        href={({ id }) => `/statements/${id}`}
        empty={[t.empty, t.emptyHint]}
      />
    </Page>
  );
}

const TOTALS: Column<Total>[] = [
  { head: w.kind, cell: ({ kind }) => term(kind) },
  { head: t.rows, cell: (total) => count(total.count), right: true },
  { head: t.gross, cell: ({ grossMinor, currency }) => amount(grossMinor, currency), right: true },
  { head: t.fees, cell: ({ feeMinor, currency }) => amount(feeMinor, currency), right: true, minor: true },
  { head: t.net, cell: ({ netMinor, currency }) => amount(netMinor, currency), right: true },
];

export function StatementPage({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getStatement', { path: { id } })}>
      {(statement) => (
        <Page title={periodOf(statement)} badge={<Status code={statement.status} />} back={['/statements', t.title]}>
          {statement.status === 'incomplete' && <Note tone="yellow">{t.incomplete}</Note>}
          {statement.warnings.map(({ message }, index) => (
            <Note key={index} tone="yellow">
              <Untrusted>{String(message)}</Untrusted>
            </Note>
          ))}
          <Split>
            <Section title={t.totals}>
              <DataTable label={t.totals} rows={statement.totals as Total[]} columns={TOTALS} />
            </Section>
            <Section title={w.details}>
              <Facts
                of={[
                  [w.provider, statement.provider],
                  [t.format, statement.format],
                  [t.rows, count(statement.rowCount)],
                  [t.newRows, statement.newRows !== undefined && count(statement.newRows)],
                  [w.by, <Who actor={statement.importedBy} />],
                  [w.time, <Time at={statement.startedAt} />],
                  [t.digest, statement.digest && <Id id={statement.digest} />],
                ]}
              />
            </Section>
          </Split>
          {statement.reconciliationId && (
            <Section title={t.run}>
              <RunReport id={statement.reconciliationId} />
            </Section>
          )}
        </Page>
      )}
    </Loaded>
  );
}
