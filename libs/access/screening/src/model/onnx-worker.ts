import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import type { Choice, Topic } from './backend.js';
import { CATEGORY_TOPICS } from './categories.js';
import type { OnnxOptions, Question, Reply } from './onnx-protocol.js';
import { spansOf, type TaggedToken } from './tagged-tokens.js';

/** Turns similarities into confidence: a lead of 0.1 over every other topic is about 85%. */
const SHARPNESS = 25;
const MIN_SIMILARITY_TO_SUGGEST = 0.3;
const MAX_SHORTFALL_TO_SUGGEST = 0.15;
const MAX_CACHED_DESCRIPTIONS = 10_000;

type Pipeline<Output> = (text: string, options: object) => Promise<Output>;

/** The little of Transformers.js that is used. It is not installed by default, so its own types are not at hand. */
interface Runtime {
  readonly env: { cacheDir: string };
  pipeline<Output>(task: string, model: string, options: object): Promise<Pipeline<Output>>;
}

const { runtime: entry, entityModel, meaningModel, cacheFolder, threads } = workerData as OnnxOptions;
const runtime = createRequire(import.meta.url)(entry) as Runtime;
runtime.env.cacheDir = cacheFolder;
const loading = { dtype: 'q8', device: 'cpu', session_options: { intraOpNumThreads: threads, interOpNumThreads: 1 } };
const tagger = entityModel
  ? await runtime.pipeline<TaggedToken[]>('token-classification', entityModel, loading)
  : undefined;
const encoder = meaningModel
  ? await runtime.pipeline<{ data: Float32Array }>('feature-extraction', meaningModel, loading)
  : undefined;

async function embed(text: string): Promise<Float32Array> {
  if (!encoder) throw new Error('No model of meaning is configured.');
  return (await encoder(text, { pooling: 'mean', normalize: true })).data;
}

const described = new LRUCache<string, Float32Array>({ max: MAX_CACHED_DESCRIPTIONS, fetchMethod: embed });

/** Each topic with the similarity of its nearest description, the nearest first. */
async function ranked(text: string, topics: readonly Topic[]): Promise<{ name: string; similarity: number }[]> {
  const vector = await embed(text);
  const ranks = [];
  for (const { name, descriptions } of topics) {
    let similarity = -1;
    for (const description of descriptions) {
      const other = await described.forceFetch(description);
      similarity = Math.max(
        similarity,
        vector.reduce((sum, value, at) => sum + value * (other[at] ?? 0), 0),
      );
    }
    ranks.push({ name, similarity });
  }
  return ranks.sort((a, b) => b.similarity - a.similarity);
}

async function answer({ job, text, topics }: Question): Promise<unknown> {
  if (job === 'entities') return spansOf(text, (await tagger?.(text, { ignore_labels: [] })) ?? []);
  const ranks = await ranked(text, topics);
  const { name = '', similarity: best = 0 } = ranks[0] ?? {};
  if (job === 'select') {
    const least = Math.max(MIN_SIMILARITY_TO_SUGGEST, best - MAX_SHORTFALL_TO_SUGGEST);
    return ranks.filter(({ similarity }) => similarity >= least).map((rank) => rank.name);
  }
  const total = ranks.reduce((sum, { similarity }) => sum + Math.exp(SHARPNESS * (similarity - best)), 0);
  return { name, percent: Math.round(100 / total) } satisfies Choice;
}

const reply = (message: Reply): void => parentPort?.postMessage(message);

// The first run of a model is slow, and no caller should pay for it.
if (encoder) await ranked('ready', CATEGORY_TOPICS);
await tagger?.('ready', {});
reply({ answer: 'ready' });

parentPort?.on('message', (question: Question) => {
  answer(question).then(
    (result) => reply({ answer: result }),
    // Only the error's name is sent, because its message could quote the text.
    (error: unknown) => reply({ failed: error instanceof Error ? error.name : 'Error' }),
  );
});
