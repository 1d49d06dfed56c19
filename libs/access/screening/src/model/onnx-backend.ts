import { once } from 'node:events';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Refusal } from '#core/refusal';
import type { Backend } from './backend.js';
import type { OnnxOptions, Question, Reply } from './onnx-protocol.js';

const RUNTIME = '@huggingface/transformers';
const MAX_WAITING = 256;
const LOAD_TIMEOUT_MS = 10 * 60_000;

/** Small ONNX models, in a worker thread of this process. */
export class OnnxBackend implements Backend {
  readonly name: string;
  readonly entities: Backend['entities'];
  readonly choose: Backend['choose'];
  readonly select: Backend['select'];
  /** One question at a time, so that one whose caller has given up is never run. */
  private readonly queue = pLimit(1);
  private worker: Promise<Worker> | undefined;

  /** `runtimeFolder` is where the runtime was installed, if not beside this package. */
  constructor(
    private readonly options: Omit<OnnxOptions, 'runtime'>,
    private readonly runtimeFolder: string | undefined,
  ) {
    const { entityModel, meaningModel } = options;
    this.name = [entityModel, meaningModel].flatMap((model) => (model ? basename(model) : [])).join('+');
    if (entityModel) this.entities = (text, signal) => this.ask({ job: 'entities', text, topics: [] }, signal);
    if (!meaningModel) return;
    this.choose = (text, topics, signal) => this.ask({ job: 'choose', text, topics }, signal);
    this.select = (text, topics, signal) => this.ask({ job: 'select', text, topics }, signal);
  }

  readonly start = async (): Promise<void> => {
    await this.started();
  };

  readonly close = async (): Promise<void> => {
    // Stopping a thread in the middle of native code can take the process with it.
    await this.queue(async () => (await this.worker?.catch(() => undefined))?.terminate());
  };

  private async ask<Answer>(question: Question, signal: AbortSignal): Promise<Answer> {
    if (this.queue.pendingCount >= MAX_WAITING) throw new Error('Too many texts are waiting for the model.');
    const answered = this.queue(async () => {
      const worker = await this.started();
      signal.throwIfAborted();
      worker.postMessage(question);
      return (await replyOf(worker)) as Answer;
    });
    const gaveUp = once(signal, 'abort').then(() => Promise.reject(signal.reason as Error));
    return Promise.race([answered, gaveUp]);
  }

  /** A thread that has died is replaced at the next question. */
  private started(): Promise<Worker> {
    return (this.worker ??= this.spawn().catch((error: unknown) => {
      this.worker = undefined;
      throw error;
    }));
  }

  private async spawn(): Promise<Worker> {
    const workerData: OnnxOptions = { ...this.options, runtime: this.findRuntime() };
    const worker = new Worker(new URL('onnx-worker.js', import.meta.url), { workerData });
    await replyOf(worker, AbortSignal.timeout(LOAD_TIMEOUT_MS)).catch(async (error: unknown) => {
      await worker.terminate();
      throw new Refusal(
        'invalid',
        'model_not_loaded',
        `The ONNX model ${this.name} could not be loaded.`,
        {},
        { cause: error },
      );
    });
    worker.on('error', () => (this.worker = undefined)).unref();
    return worker;
  }

  private findRuntime(): string {
    try {
      return createRequire(this.runtimeFolder ? join(this.runtimeFolder, 'index.js') : import.meta.url).resolve(
        RUNTIME,
      );
    } catch {
      const message = `An ONNX model is configured, but its runtime is not installed. Run \`npm install ${RUNTIME}\` here, or in another folder that SCREENING_ONNX_RUNTIME names.`;
      throw new Refusal('invalid', 'model_runtime_missing', message);
    }
  }
}

async function replyOf(worker: Worker, signal?: AbortSignal): Promise<unknown> {
  const [reply] = (await once(worker, 'message', { signal })) as [Reply];
  if ('failed' in reply) throw new Error(`The model could not read a passage (${reply.failed}).`);
  return reply.answer;
}
