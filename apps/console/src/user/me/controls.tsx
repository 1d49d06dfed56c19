import { Button, type ButtonProps } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { messages } from '../../shared/language.js';
import { useAction } from '../kit/api.js';
import { Fault, Loaded } from '../kit/faults.js';
import { Sheet } from '../kit/parts.js';

const t = messages({ en: { more: 'Show more' }, zh: { more: '显示更多' } });

const PAGE_SIZE = 20;

interface PagedProps<Item> {
  name: readonly unknown[];
  load: (query: { cursor?: string; limit: number }) => Promise<{ items: Item[]; nextCursor: string | null }>;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

/** A list that the server pages. */
export function Paged<Item extends { id: string }>({ name, load, empty, children }: PagedProps<Item>): ReactElement {
  const query = useInfiniteQuery({
    queryKey: name,
    queryFn: ({ pageParam }) => load({ cursor: pageParam, limit: PAGE_SIZE }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  return (
    <Loaded query={query}>
      {(items) => (
        <>
          <Rows items={items} empty={!query.hasNextPage && empty}>
            {children}
          </Rows>
          {query.isFetchNextPageError && <Fault error={query.error} />}
          {query.hasNextPage && (
            <Button variant="default" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
              {t.more}
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}

type RowsProps<Item> = Pick<PagedProps<Item>, 'empty' | 'children'> & { items: readonly Item[] };

export function Rows<Item extends { id: string }>({ items, empty, children }: RowsProps<Item>): ReactNode {
  if (items.length === 0) return empty;
  return (
    <ul className="rows">
      {items.map((item) => (
        <li key={item.id}>{children(item)}</li>
      ))}
    </ul>
  );
}

interface ActProps extends ButtonProps {
  label: string;
  act: () => Promise<unknown>;
  /** For what is hard to undo: what it will do, shown before it is done. */
  warning?: ReactNode;
}

/** A button that changes something. */
export function Act({ label, act, warning, ...look }: ActProps): ReactElement {
  const [isAsking, setAsking] = useState(false);
  const action = useAction(act);
  const go = (): void => {
    setAsking(false);
    action.mutate();
  };
  return (
    <>
      <Button variant="default" {...look} loading={action.isPending} onClick={warning ? () => setAsking(true) : go}>
        {label}
      </Button>
      <Fault error={action.error} />
      {isAsking && (
        <Sheet title={label} onClose={() => setAsking(false)}>
          <p tabIndex={-1}>{warning}</p>
          <Button size="md" color="red" onClick={go}>
            {label}
          </Button>
        </Sheet>
      )}
    </>
  );
}
