import { Injectable } from '@nestjs/common';
import { GRANT_ID, REQUEST_ID, requestIdOf } from '#access/consent';
import { EventLog, type StoredCommit, streamPages } from '#core/event-log';
import { Ledger, parseCommit, userKeyOfId, userStream } from '#core/ledger';
import { MANDATE_ID, PAYMENT_ID } from '#spending/payments';
import { type Receipt, signStatement } from '#core/proofs';
import { notFound, Refusal } from '#core/refusal';
import { type Backlog, diverged } from '../log-tree.js';
import { basisOf, Notary } from '../notary.js';

const KINDS = [PAYMENT_ID, MANDATE_ID, REQUEST_ID, GRANT_ID];
/** Few commits have more events than this. */
const FIRST_LOOK_BACK = 8;

@Injectable()
export class Receipts {
  constructor(
    private readonly log: EventLog,
    private readonly ledger: Ledger,
    private readonly notary: Notary,
  ) {}

  /** The caller has checked who may see it. `earlierSizes` are those of checkpoints that it should extend. */
  async of(subject: string, backlog: Backlog, earlierSizes: readonly number[] = []): Promise<Receipt> {
    const signed = await this.notary.sign(backlog, (await this.commitsAbout(subject)).at(-1));
    const { tree, checkpoint } = signed;
    // The commits are looked up again, because the statement says that the checkpoint covers no other commit about it.
    const commits = await tree.proven(await this.commitsAbout(subject), checkpoint);
    const hashes = commits.map(({ hash }) => hash);
    const statement = { ...(await basisOf(signed, earlierSizes)), subject, hashes };
    return {
      subject,
      checkpoint: checkpoint.note,
      statement: signStatement(await this.notary.key(), 'receipt', statement),
      commits,
    };
  }

  private async commitsAbout(id: string): Promise<StoredCommit[]> {
    const kind = KINDS.find(({ prefix }) => userKeyOfId(id, prefix) !== undefined);
    if (!kind) {
      const message = 'A receipt is for the id of a payment, a mandate, a consent request or a grant.';
      throw new Refusal('invalid', 'invalid_receipt_subject', message);
    }
    const stream = userStream(userKeyOfId(id) ?? '');
    const events = await this.ledger.read(stream, (view) => [...view.recall(kind === GRANT_ID ? requestIdOf(id) : id)]);
    if (!events.some(({ event }) => kind !== GRANT_ID || event.type === 'ConsentGranted')) throw notFound(kind.subject);
    if (kind === MANDATE_ID) return this.mandateCommits(id, await this.commitWith(stream, events[0]?.revision ?? 0));

    const commits: StoredCommit[] = [];
    for (const { revision } of events)
      if (!commits.some((commit) => holds(commit, revision))) commits.push(await this.commitWith(stream, revision));
    return commits;
  }

  /** Only a mandate's proposal is filed under its id, so the user's answers are found by reading on from it. */
  private async mandateCommits(id: string, { stream, revision }: StoredCommit): Promise<StoredCommit[]> {
    const isAbout = (commit: StoredCommit): boolean =>
      commit.body.includes(id) &&
      parseCommit(commit).events.some(
        (event) => event.type.startsWith('Mandate') && 'mandateId' in event && event.mandateId === id,
      );
    const commits: StoredCommit[] = [];
    for await (const page of streamPages(this.log, stream, revision)) commits.push(...page.filter(isAbout));
    return commits;
  }

  /** The log finds commits by their first revision. */
  private async commitWith(stream: string, revision: number): Promise<StoredCommit> {
    for (let back = FIRST_LOOK_BACK; ; back *= 4) {
      const commits = await this.log.read(stream, Math.max(0, revision - back), back + 1);
      const found = commits.find((commit) => holds(commit, revision));
      if (found) return found;
      if (back >= revision) throw diverged(`The log has lost revision ${revision} of ${stream}.`);
    }
  }
}

function holds({ revision, eventCount }: StoredCommit, wanted: number): boolean {
  return revision <= wanted && wanted < revision + eventCount;
}
