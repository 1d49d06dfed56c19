import type { Topic } from './backend.js';

export interface OnnxOptions {
  /** The runtime's entry file. */
  readonly runtime: string;
  /** Each is a folder, or a name on the Hugging Face hub. */
  readonly entityModel?: string;
  readonly meaningModel?: string;
  /** Where models from the hub are kept. */
  readonly cacheFolder: string;
  readonly threads: number;
}

export interface Question {
  readonly job: 'entities' | 'choose' | 'select';
  readonly text: string;
  readonly topics: readonly Topic[];
}

/** The first reply says that the models are loaded. */
export type Reply = { readonly answer: unknown } | { readonly failed: string };
