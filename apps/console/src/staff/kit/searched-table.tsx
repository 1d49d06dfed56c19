import type { ReactElement } from 'react';
import type { ItemOf, ListId, RequestOf } from '#client';
import { FilterBar, TextFilter, useFilters } from './filters.js';
import { PagedTable, type TableProps } from './table.js';

interface SearchedProps<Id extends ListId> extends TableProps<ItemOf<Id>> {
  list: Id;
  /** The query parameter, in the address and in the request alike, and the label of its field. */
  by: readonly [name: string, label: string];
}

/** A paged table under one search field. */
export function SearchedTable<Id extends ListId>({ by: [name, label], ...table }: SearchedProps<Id>): ReactElement {
  const { get, any } = useFilters();
  const request: object = { query: { [name]: get(name) } };
  return (
    <>
      <FilterBar>
        <TextFilter name={name} label={label} />
      </FilterBar>
      <PagedTable {...table} request={request as RequestOf<Id>} filtered={any} />
    </>
  );
}
