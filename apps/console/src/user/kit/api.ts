import { MutationCache, QueryCache, QueryClient, useMutation, type UseMutationResult } from '@tanstack/react-query';
import { ApiError, AuthenticationError, createClient } from '#client';
import { language } from '../../shared/language.js';

export const api = createClient({
  baseUrl: '',
  headers: { 'countersign-session': 'user', 'accept-language': language },
  maxRetries: 1,
});

const PROFILE = 'profile';
export const PROFILE_KEY = [PROFILE];

export function hasCode(error: unknown, code: string): error is ApiError {
  return error instanceof ApiError && error.code === code;
}

/** Also drops all that was loaded, since the next person to sign in may be another. */
export function forgetUser(): void {
  queries.setQueryData(PROFILE_KEY, null);
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== PROFILE });
}

function onError(error: unknown): void {
  if (error instanceof AuthenticationError) forgetUser();
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    queries: { retry: false, networkMode: 'always' },
    // An approval must never be held back and sent when the network returns, nor a PIN be kept in a cache.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

export type Action<Input = void> = UseMutationResult<unknown, Error, Input>;

/** Even a failure may have changed something, or been caused by a change, so the page is read again after either. */
export function useAction<Input = void>(act: (input: Input) => Promise<unknown>): Action<Input> {
  return useMutation({ mutationFn: act, onSettled: () => queries.invalidateQueries() });
}
