import { keepPreviousData, QueryCache, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { AuthenticationError, createClient, type OperationId, type ReplyOf, type RequestOf } from '#client';

export const api = createClient({ baseUrl: '', headers: { 'countersign-session': 'staff' }, maxRetries: 1 });

/** The most items that a list gives at once. */
export const MAX_PAGE = 1_000;

export const PROFILE_KEY = ['profile'];

/** Any call may be the first to learn that the session has ended. */
export function noticeSignOut(error: unknown): void {
  if (error instanceof AuthenticationError) queries.setQueryData(PROFILE_KEY, null);
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  defaultOptions: {
    // The client has already tried again where that could help.
    queries: { retry: false, networkMode: 'always' },
    // An action's result may be a secret or unsealed content, so it is not kept past its form.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

export interface AskOptions<Data> {
  enabled?: boolean;
  /** Asks again every two seconds while this holds. */
  pollWhile?: (data: Data) => boolean;
  /** Shows the last answer until the next arrives, as when a page is turned. */
  keepLast?: boolean;
  /** For a reading that the service records, and that should not be made again unasked. */
  once?: boolean;
}

const POLL_MS = 2_000;

/** The answer to a call that changes nothing. It is asked again after every action, and when the window is focused. */
export function useApi<Id extends OperationId>(
  id: Id,
  request: RequestOf<Id>,
  { enabled, pollWhile, keepLast, once }: AskOptions<ReplyOf<Id>> = {},
): UseQueryResult<ReplyOf<Id>> {
  const call = api[id] as (request: RequestOf<Id>) => Promise<ReplyOf<Id>>;
  return useQuery<ReplyOf<Id>>({
    queryKey: [id, request],
    queryFn: ({ signal }) => call({ ...request, signal }),
    enabled,
    staleTime: once ? 'static' : 0,
    placeholderData: keepLast ? keepPreviousData : undefined,
    refetchInterval: ({ state }) => (state.data !== undefined && pollWhile?.(state.data) ? POLL_MS : false),
  });
}

export interface Versioned<Document> {
  document: Document;
  /** For `If-Match`, so that a change made from an old copy is refused. */
  etag: string;
}

type VersionedId = 'getPaymentPolicy' | 'getAccessPolicy' | 'getScreeningPolicy' | 'getChart';

export function useVersioned<Id extends VersionedId>(id: Id): UseQueryResult<Versioned<ReplyOf<Id>>> {
  return useQuery({
    queryKey: [id, 'versioned'],
    queryFn: async () => {
      const { data, headers } = await api.send<VersionedId>(id);
      return { document: data as ReplyOf<Id>, etag: headers.get('etag') ?? '' };
    },
  });
}
