import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { type Page, paged, type PageRequest } from '#core/database';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { ID_PART_LENGTH, Ledger } from '#core/ledger';
import { Policies } from '#context/policy';
import { ReadModels } from '#core/projections';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { type SubjectKey, Vault } from '#core/vault';
import { type Assessment, type Evidence, type Item, ITEM_STREAMS, itemOf } from '../domain/labelling.js';
import { SCREENING_POLICY } from '../domain/policy.js';
import { type QueueTables, reviewQueueProjection } from '../read-models/review-queue.js';

const READS_AT_ONCE = 32;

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
    private readonly vault: Vault,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  async get(id: string): Promise<ItemView> {
    const key = await this.key();
    const stream = itemStream(id, key);
    return this.view(stream, await this.ledger.read(stream, itemOf), key);
  }

  /** For each id, the node that guards it, if it has been labelled. It is read from the log, so it never lags. */
  async nodesOf(ids: readonly string[]): Promise<(string | undefined)[]> {
    const key = await this.key();
    const { labelNodes } = this.policies.current(SCREENING_POLICY).document;
    const items = await pLimit(READS_AT_ONCE).map(ids, (id) => this.ledger.read(itemStream(id, key), itemOf));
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

  view(stream: string, item: Item | undefined, key: SubjectKey): ItemView {
    if (!item) throw notFound('item');
    const { sealedName, method, gap, labelledAt, ...rest } = item;
    const node = this.policies.lastKnown(SCREENING_POLICY).document.labelNodes[item.label];
    return { id: key.open(sealedName, stream), node, ...rest, labelledAt: toIso(labelledAt) };
  }

  key(): Promise<SubjectKey> {
    return this.vault.get(DEPLOYMENT_SUBJECT);
  }
}

export const shortDigest = (key: SubjectKey, text: string): string => key.digest(text).slice(0, ID_PART_LENGTH);

/** The id is normalised, because some file systems store an accent apart from its letter. */
export const itemStream = (id: string, key: SubjectKey): string =>
  ITEM_STREAMS + shortDigest(key, `item ${id.normalize()}`);
