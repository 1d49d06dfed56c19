import { Button, Group, Table, Text, VisuallyHidden } from '@mantine/core';
import { Inbox } from 'lucide-react';
import type { MouseEvent, ReactElement, ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useHistoryState } from 'wouter/use-browser-location';
import type { ItemOf, ListId, RequestOf } from '#client';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { useApi } from './api.js';
import { Loaded } from './page.js';
import { w } from './words.js';

const t = messages({
  en: {
    previous: 'Previous',
    next: 'Next',
    page: (number: number) => `Page ${number}`,
    noMatch: 'Nothing matches',
    noMatchHint: 'Change or clear the filters.',
  },
  zh: {
    previous: '上一页',
    next: '下一页',
    page: (number) => `第 ${number} 页`,
    noMatch: '没有符合条件的记录',
    noMatchHint: '请修改或清除筛选条件。',
  },
});

const PAGE_SIZE = 25;

export interface Column<Row> {
  /** Without one, the column holds the row's buttons. */
  head?: ReactNode;
  cell: (row: Row) => ReactNode;
  right?: boolean;
  /** Left out on a phone. */
  minor?: boolean;
}

export interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  /** Where a row leads. Its first cell is the link. */
  href?: (row: Row) => string;
  empty?: readonly [title: string, hint?: string];
}

/** Rows hold dialogs and buttons, which must stay with their row when the list changes. */
function keyOf(row: unknown, index: number): string {
  const { id } = row as { id?: unknown };
  return typeof id === 'string' && !('job' in (row as object)) ? id : `${index} ${JSON.stringify(row)}`;
}

export function DataTable<Row>(props: TableProps<Row> & { rows: readonly Row[] }): ReactElement {
  const { label, columns, href, rows, empty = [w.none] } = props;
  const [, navigate] = useLocation();
  if (rows.length === 0) return <Empty title={empty[0]} hint={empty[1]} icon={<Inbox size={28} strokeWidth={1.4} />} />;
  const follow = (row: Row, { target, currentTarget }: MouseEvent): void => {
    const isOnRow = target instanceof Element && currentTarget.contains(target) && !target.closest('a, button, input');
    if (href && isOnRow && getSelection()?.isCollapsed) navigate(href(row));
  };
  const placed = ({ head, right, minor }: Column<Row>): { ta?: 'right'; visibleFrom?: string } => ({
    ta: right || head === undefined ? 'right' : undefined,
    visibleFrom: minor ? 'sm' : undefined,
  });
  return (
    <div className="table-scroll" tabIndex={0} role="group" aria-label={label}>
      <Table
        aria-label={label}
        highlightOnHover={href !== undefined}
        highlightOnHoverColor="gray.0"
        verticalSpacing={9}
      >
        <Table.Thead>
          <Table.Tr>
            {columns.map((column, index) => (
              <Table.Th key={index} {...placed(column)}>
                {column.head ?? <VisuallyHidden>{w.actions}</VisuallyHidden>}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, place) => (
            <Table.Tr key={keyOf(row, place)} data-leads={href && ''} onClick={(event) => follow(row, event)}>
              {columns.map((column, index) => (
                <Table.Td key={index} {...placed(column)}>
                  {href && index === 0 ? <Link href={href(row)}>{column.cell(row)}</Link> : column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

interface PagedProps<Id extends ListId> {
  list: Id;
  request: RequestOf<Id>;
  size?: number;
  pollWhile?: (item: ItemOf<Id>) => boolean;
}

interface Listing<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** One page at a time, from the server. The pages turned are in the browser's history, so that Back returns to them. */
export function Paged<Id extends ListId>(
  props: PagedProps<Id> & { children: (items: ItemOf<Id>[]) => ReactNode },
): ReactElement {
  const { list, request, size = PAGE_SIZE, pollWhile, children } = props;
  const key = JSON.stringify([list, request]);
  const state = useHistoryState<Partial<Record<string, string[]>> | null>();
  const cursors = state?.[key] ?? [];
  const turnTo = (turned: string[]): void => history.replaceState({ ...state, [key]: turned }, '');
  const query = { ...(request as { query?: object }).query, limit: size, cursor: cursors.at(-1) };
  const page = useApi(
    list,
    { ...request, query },
    { keepLast: true, pollWhile: pollWhile && ((data) => (data as Listing<ItemOf<Id>>).items.some(pollWhile)) },
  );
  const waiting = page.isPlaceholderData;
  return (
    <Loaded query={page}>
      {(data) => {
        const { items, nextCursor } = data as Listing<ItemOf<Id>>;
        const back = (): void => turnTo(cursors.slice(0, -1));
        const on = (): void => turnTo([...cursors, nextCursor ?? '']);
        return (
          <div aria-busy={waiting} className="paged">
            {children(items)}
            {(cursors.length > 0 || nextCursor !== null) && (
              <Group justify="flex-end" gap="xs" mt="sm">
                <Text size="xs" c="dimmed" mr="auto">
                  {t.page(cursors.length + 1)}
                </Text>
                <Button variant="default" size="xs" disabled={waiting || cursors.length === 0} onClick={back}>
                  {t.previous}
                </Button>
                <Button variant="default" size="xs" disabled={waiting || nextCursor === null} onClick={on}>
                  {t.next}
                </Button>
              </Group>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

export function PagedTable<Id extends ListId>(
  props: PagedProps<Id> & TableProps<ItemOf<Id>> & { filtered?: boolean },
): ReactElement {
  const empty = props.filtered ? ([t.noMatch, t.noMatchHint] as const) : props.empty;
  return <Paged {...props}>{(rows) => <DataTable {...props} rows={rows} empty={empty} />}</Paged>;
}
