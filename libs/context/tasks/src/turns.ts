import { Deployment } from '#context/directory';
import type { SubjectKey } from '#core/vault';
import type { SealedTurn, Turn } from './domain/task.js';
import { digestOf, type TaskOwner } from './task-context.js';

/** One message of the user, in the clear. */
export interface PlainTurn {
  readonly utterance: string;
  /** The assistant's message that the user was answering. */
  readonly shown?: string;
}

/** Differs from the utterance's binding, so that the assistant's text can never be opened as the user's. */
export function shownBinding(utteranceId: string): string {
  return `${utteranceId} shown`;
}

export function sealTurn(key: SubjectKey, utteranceId: string, { utterance, shown }: PlainTurn): SealedTurn {
  return {
    utteranceId,
    sealed: key.seal(utterance, utteranceId),
    sealedShown: shown === undefined ? undefined : key.seal(shown, shownBinding(utteranceId)),
  };
}

export function openTurn(key: SubjectKey, { utteranceId, sealed, sealedShown }: SealedTurn): PlainTurn {
  return {
    utterance: key.open(sealed, utteranceId),
    shown: sealedShown === undefined ? undefined : key.open(sealedShown, shownBinding(utteranceId)),
  };
}

/** Seals a turn for a task. Its id derives from `name`, so that a retry gets the same id. */
export function newTurn(deployment: Deployment, owner: TaskOwner, name: string, said: PlainTurn): Turn {
  const { utterance, shown } = said;
  // The digest covers `shown`, because a yes to another question is a new turn and not a retry.
  const digest = digestOf(owner, shown === undefined ? utterance : JSON.stringify([shown, utterance]));
  return { ...sealTurn(owner.key, deployment.idFor('utt', owner.userKey, name), said), digest };
}
