import type { ReactNode } from 'react';
import type { Schemas } from '#client';

export type Proof = Schemas['FactorProof'];
export type FactorType = Proof['type'];
export type Subject = Schemas['PasskeySubject'];

export interface Step {
  readonly subject: Subject;
  /** What is being confirmed. It stays in view while the user proves who they are. */
  readonly summary: ReactNode;
  send(factor?: Proof): Promise<unknown>;
}

export interface Waiting extends Step {
  readonly enrolled: readonly FactorType[];
  finish(error?: Error): void;
}
