import { Logger } from '@nestjs/common';
import type { Span } from '#access/detector';
import { unavailable } from '#core/refusal';
import type { EntityType } from '../domain/findings.js';
import type { Category } from '../domain/policy.js';
import type { Meaning, ModelReport } from '../domain/verdict.js';
import type { Backend, Topic } from './backend.js';
import { CATEGORY_TOPICS } from './categories.js';

/** Even at a token a character, a passage fits the 512 tokens of a small encoder. */
const PASSAGE_LENGTH = 480;
/** A name that one passage cuts in two is whole in the next. */
const PASSAGE_OVERLAP = 40;

interface ModelAnswer {
  readonly report: ModelReport;
  readonly entities: readonly Span<EntityType>[];
}

function* passagesOf(text: string): Generator<{ passage: string; offset: number }> {
  for (
    let offset = 0;
    offset === 0 || offset + PASSAGE_OVERLAP < text.length;
    offset += PASSAGE_LENGTH - PASSAGE_OVERLAP
  ) {
    const passage = text.slice(offset, offset + PASSAGE_LENGTH);
    if (/\S/.test(passage)) yield { passage, offset };
  }
}

const hasTimedOut = (error: unknown): boolean => error instanceof DOMException && error.name === 'TimeoutError';

/** The deployment's local model, if it has one. Its answers are only evidence, and deciders say what follows from them. */
export class LocalModel {
  private readonly logger = new Logger(LocalModel.name);

  /** `timeoutMs` is for each question about each passage. */
  constructor(
    private readonly backend: Backend | undefined,
    private readonly timeoutMs: number,
    /** Whether the model is asked about each order that would be paid. */
    readonly vetoesOrders: boolean = false,
  ) {}

  /** The name of the model that classifies meaning. */
  get classifier(): string | undefined {
    return this.backend?.choose && this.backend.name;
  }

  /** Loads an ONNX model now, so that a missing runtime or file is not first noticed by a check. */
  async start(): Promise<void> {
    await this.backend?.start?.();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.backend?.close?.();
  }

  /** Reads the whole text. Undefined when no model does any of these jobs. A failure is reported, never thrown. */
  async consult(text: string, wanted: ModelReport['jobs']): Promise<ModelAnswer | undefined> {
    if (!this.backend) return undefined;
    const { name, entities: findEntities, choose } = this.backend;
    const jobs = wanted.filter((job) => (job === 'entities' ? findEntities : choose));
    if (jobs.length === 0) return undefined;
    const entities: Span<EntityType>[] = [];
    const best = new Map<Category, number | null>();
    try {
      for (const { passage, offset } of passagesOf(text)) {
        const spans = jobs.includes('entities') ? await findEntities?.(passage, this.deadline()) : [];
        for (const { type, start, end } of spans ?? [])
          entities.push({ type, start: start + offset, end: end + offset });
        const choice = jobs.includes('meaning') ? await choose?.(passage, CATEGORY_TOPICS, this.deadline()) : undefined;
        const category = choice?.name as Category;
        if (choice)
          best.set(category, choice.percent === null ? null : Math.max(choice.percent, best.get(category) ?? 0));
      }
    } catch (error) {
      return { report: { name, jobs, failure: this.failure(error) }, entities: [] };
    }
    const meanings = [...best].map(([category, percent]): Meaning => ({ category, percent }));
    return { report: { name, jobs, meanings: jobs.includes('meaning') ? meanings : undefined }, entities };
  }

  /** Has the model pick among the topics, and drops any other name. Undefined when no model can say. */
  async select(request: string, topics: readonly Topic[]): Promise<string[] | undefined> {
    const select = this.backend?.select;
    if (!select) return undefined;
    if (topics.length === 0) return [];
    const chosen = await select(request, topics, this.deadline()).catch((error: unknown) => {
      throw unavailable(this.failure(error), 'The local model gave no answer.');
    });
    return topics.map(({ name }) => name).filter((name) => chosen.includes(name));
  }

  /** The topic of the text's last passage. Undefined when the model gives no answer. */
  async topicAtEnd(text: string, topics: readonly Topic[]): Promise<string | undefined> {
    try {
      return (await this.backend?.choose?.(text.slice(-PASSAGE_LENGTH), topics, this.deadline()))?.name;
    } catch (error) {
      this.failure(error);
      return undefined;
    }
  }

  private deadline(): AbortSignal {
    return AbortSignal.timeout(this.timeoutMs);
  }

  private failure(error: unknown): NonNullable<ModelReport['failure']> {
    // Backends keep the text out of their messages.
    this.logger.warn(`The local model gave no answer: ${error instanceof Error ? error.message : 'unknown cause'}`);
    return hasTimedOut(error) ? 'model_timed_out' : 'model_failed';
  }
}
