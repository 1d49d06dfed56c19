import { createContext, useContext } from 'react';
import type { Schemas } from '#client';

export type Role = Schemas['StaffProfile']['role'];

export const StaffContext = createContext<{ id: string; roles: readonly Role[] }>({ id: '', roles: [] });

/** Only decides what is offered. The service decides what is allowed. */
export function useRole(role: Role): boolean {
  return useContext(StaffContext).roles.includes(role);
}

/** The id under which the log names whoever is signed in. */
export function useOwnId(): string {
  return useContext(StaffContext).id;
}
