import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { type Page, paged, type PageRequest } from '#core/database';
import { DETECTOR_VERSION } from '#access/detector';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { ID_PART_LENGTH, Ledger, type Origin, ReadModels } from '#core/ledger';
import { Policies, PolicyVersion } from '#context/policy';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { type SubjectKey, Vault } from '#core/vault';
import { tally } from '../domain/findings.js';
import {
  type Assessment,
  type Evidence,
  isSettled,
  isStrong,
  type Item,
  ITEM_STREAMS,
  itemOf,
  labelItem,
  reviewLabel,
} from '../domain/labelling.js';
import { type Label, SCREENING_POLICY, type ScreeningPolicy } from '../domain/policy.js';
import { LocalModel } from '../model/local-model.js';
import { applyRules } from '../rules.js';
import { type QueueTables, reviewQueueProjection } from './review-queue.js';

/** About 150 passages. The rest of a longer text is unseen by the model, so a person decides. */
const MAX_CHARACTERS_FOR_MODEL = 65_536;
const READS_AT_ONCE = 32;

/** `stamp` stands for content that cannot be read as text, and changes when it does. */
export type Content =
  { readonly text: string } | { readonly gap: NonNullable<Evidence['gap']>; readonly stamp: string };

export interface ItemView extends Assessment, Omit<Evidence, 'gap'> {
  readonly id: string;
  /** The node of the permission tree that guards it. */
  readonly node: string;
  readonly digest: string;
  readonly labelledAt: string;
}

/** The labels of documents and columns. Their content is never stored. */
@Injectable()
export class Labels {
  constructor(
    private readonly policies: Policies,
    private readonly model: LocalModel,
    private readonly vault: Vault,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  /** Does no work for an item that is as it was, which is how a scan resumes. */
  async label(id: string, content: Content, origin: Origin): Promise<ItemView & { readonly unchanged: boolean }> {
    const key = await this.key();
    const stream = streamOf(id, key);
    const policy = this.policies.current(SCREENING_POLICY);
    const { levels, termLists, thresholds } = policy.document;
    const digest = shortDigest(key, 'text' in content ? `text ${content.text}` : `stamp ${content.stamp}`);
    const method = shortDigest(
      key,
      JSON.stringify([DETECTOR_VERSION, levels, termLists, thresholds, this.model.classifier]),
    );
    const known = await this.ledger.read(stream, itemOf);
    if (isSettled(known, { digest, method })) return { ...this.view(stream, known, key), unchanged: true };
    const evidence = 'text' in content ? await this.examine(content.text, policy) : { findings: [], gap: content.gap };
    const input = { sealedName: key.seal(id, stream), digest, method, ...evidence, policy };
    const item = await this.ledger.transact({ stream, decider: labelItem, input, origin }, itemOf);
    return { ...this.view(stream, item, key), unchanged: false };
  }

  async review(id: string, input: { label: Label; digest: string }, origin: Origin): Promise<ItemView> {
    const key = await this.key();
    const stream = streamOf(id, key);
    return this.view(stream, await this.ledger.transact({ stream, decider: reviewLabel, input, origin }, itemOf), key);
  }

  async get(id: string): Promise<ItemView> {
    const key = await this.key();
    const stream = streamOf(id, key);
    return this.view(stream, await this.ledger.read(stream, itemOf), key);
  }

  /** For each id, the node that guards it, if it has been labelled. It is read from the log, so it never lags. */
  async nodesOf(ids: readonly string[]): Promise<(string | undefined)[]> {
    const key = await this.key();
    const { labelNodes } = this.policies.current(SCREENING_POLICY).document;
    const items = await pLimit(READS_AT_ONCE).map(ids, (id) => this.ledger.read(streamOf(id, key), itemOf));
    return items.map((item) => item && labelNodes[item.label]);
  }

  /** Oldest first. */
  async queue(request: PageRequest): Promise<Page<ItemView>> {
    const key = await this.key();
    const waiting = (await this.models.fresh(reviewQueueProjection))
      .tables<QueueTables>()
      .selectFrom('label_queue')
      .selectAll();
    const { items, nextCursor } = await paged<QueueTables['label_queue'], number>(
      request,
      0,
      ({ position }) => position,
      (after, limit) => waiting.where('position', '>', after).orderBy('position').limit(limit).execute(),
    );
    const views = await pLimit(READS_AT_ONCE).map(items, async ({ stream }) =>
      this.view(stream, await this.ledger.read(stream, itemOf), key),
    );
    return { items: views, nextCursor };
  }

  private async examine(text: string, policy: PolicyVersion<ScreeningPolicy>): Promise<Evidence> {
    const findings = tally(applyRules(text, policy));
    if (findings.some(isStrong)) return { findings };
    const opinion = await this.model.consult(text.slice(0, MAX_CHARACTERS_FOR_MODEL), ['meaning']);
    return {
      findings,
      model: opinion?.report,
      gap: opinion && text.length > MAX_CHARACTERS_FOR_MODEL ? 'too_long' : undefined,
    };
  }

  private view(stream: string, item: Item | undefined, key: SubjectKey): ItemView {
    if (!item) throw notFound('item');
    const { sealedName, method, gap, labelledAt, ...rest } = item;
    const node = this.policies.lastKnown(SCREENING_POLICY).document.labelNodes[item.label];
    return { id: key.open(sealedName, stream), node, ...rest, labelledAt: toIso(labelledAt) };
  }

  private key(): Promise<SubjectKey> {
    return this.vault.get(DEPLOYMENT_SUBJECT);
  }
}

const shortDigest = (key: SubjectKey, text: string): string => key.digest(text).slice(0, ID_PART_LENGTH);

/** Some file systems store an accent apart from its letter. */
const streamOf = (id: string, key: SubjectKey): string => ITEM_STREAMS + shortDigest(key, `item ${id.normalize()}`);
