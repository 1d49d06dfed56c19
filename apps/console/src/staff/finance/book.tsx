import { SegmentedControl } from '@mantine/core';
import type { ReactElement } from 'react';
import { messages } from '../../shared/language.js';
import { useApi } from '../kit/api.js';
import { useFilters } from '../kit/filters.js';
import { choices } from '../kit/terms.js';

const t = messages({ en: { book: 'Book' }, zh: { book: '账簿' } });

const BOOKS = ['live', 'sandbox'] as const;
export type Book = (typeof BOOKS)[number];

/** The live book, unless only the sandbox has been used. Undefined until that is known. */
export function useBook(): Book | undefined {
  const chosen = useFilters().oneOf('book', BOOKS);
  const live = useApi('getBalances', { query: { book: 'live' } }, { enabled: chosen === undefined });
  if (chosen !== undefined || live.isPending) return chosen;
  return live.data?.accounts.length === 0 ? 'sandbox' : 'live';
}

export function BookSwitch({ book }: { book: Book }): ReactElement {
  const { set } = useFilters();
  return (
    <SegmentedControl
      size="xs"
      aria-label={t.book}
      data={choices(BOOKS)}
      value={book}
      onChange={(value) => set({ book: value })}
    />
  );
}

/** The calendar day in `timeZone` now, moved by so many days. */
export function dayIn(timeZone: string, daysLater = 0): string {
  const parts = new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: 'numeric', day: 'numeric' });
  const today = new Map(parts.formatToParts().map(({ type, value }) => [type, Number(value)]));
  const at = Date.UTC(today.get('year') ?? 0, (today.get('month') ?? 0) - 1, (today.get('day') ?? 0) + daysLater);
  return new Date(at).toISOString().slice(0, 10);
}
