import type { Span } from '#access/detector';
import type { EntityType } from '../domain/findings.js';

/** Something that a text may be about. */
export interface Topic {
  readonly name: string;
  /** The topic's name in words, and then examples, in any language. */
  readonly descriptions: readonly string[];
}

export interface Choice {
  readonly name: string;
  /** Null where the model gives no probabilities. */
  readonly percent: number | null;
}

/** A way to run a model. Each call gets one passage, short enough for a small model, and rejects once aborted. */
export interface Backend {
  readonly name: string;
  entities?: (passage: string, signal: AbortSignal) => Promise<Span<EntityType>[]>;
  /** The one topic that fits best. */
  choose?: (passage: string, topics: readonly Topic[], signal: AbortSignal) => Promise<Choice>;
  /** The names of the kinds of data that a request needs. */
  select?: (request: string, topics: readonly Topic[], signal: AbortSignal) => Promise<string[]>;
  /** Loads the model, and rejects with the cause if it cannot. */
  start?: () => Promise<void>;
  close?: () => Promise<void>;
}
