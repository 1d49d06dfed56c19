import { Readable } from 'node:stream';
import { Logger } from '@nestjs/common';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { profileSlice, type User, Users } from '#context/directory';
import { EventLog, type StoredCommit, streamPages } from '#core/event-log';
import { Breaks } from '#books/reconciliation';
import { type EventFields, Features, LedgerCommand } from '#core/features';
import { type DomainEvent, Ledger, parseCommit } from '#core/ledger';
import { toIso } from '#core/time';
import { type SubjectKey, Vault } from '#core/vault';
import { recordExport } from '../domain/erasure.js';
import type { ErasureSubject } from './erasure.js';

/** Telling a user of a hold before they ask to be erased could defeat it. */
const WITHHELD_EVENTS = ['LegalHoldPlaced', 'LegalHoldReleased'];

const logger = new Logger('Export');

/** Records the export, and returns everything that is held about one user as one JSON document. */
export class ExportUserData extends LedgerCommand<ErasureSubject, Readable> {}

@CommandHandler(ExportUserData)
export class ExportUserDataHandler implements ICommandHandler<ExportUserData> {
  constructor(
    private readonly users: Users,
    private readonly vault: Vault,
    private readonly breaks: Breaks,
    private readonly log: EventLog,
    private readonly ledger: Ledger,
    private readonly features: Features,
  ) {}

  /** It holds one page of the log at a time. A document that a failure cut short is not valid JSON. */
  async execute({ input: { userKey, ...request }, caller: origin }: ExportUserData): Promise<Readable> {
    const user = await this.users.byKey(userKey);
    const breakIds = await this.breaks.idsOfUser(userKey);
    const { head, untilRevision } = await this.ledger.transact(
      { stream: user.stream, decider: recordExport, input: request, origin },
      (stream) => ({
        head: {
          format: 1,
          exportedAt: toIso(stream.now),
          user: { id: user.userId, pseudonym: userKey, ...stream.state(profileSlice).profile },
        },
        untilRevision: stream.nextRevision,
      }),
    );
    return Readable.from(this.document(user, head, untilRevision, breakIds), { objectMode: false });
  }

  private async *document(
    { stream, userKey }: User,
    head: object,
    untilRevision: number,
    breakIds: readonly string[],
  ): AsyncGenerator<string> {
    yield `${JSON.stringify(head).slice(0, -1)},"events":[`;
    let separator = '\n';
    for await (const page of streamPages(this.log, stream)) {
      // The key is fetched again for each page, so that an erasure stops a download that is under way.
      const key = await this.vault.get(userKey);
      const commits = page.filter(({ revision }) => revision < untilRevision);
      const lines = commits.flatMap((commit) => linesOf(commit, key, this.features));
      if (lines.length > 0) {
        yield separator + lines.join(',\n');
        separator = ',\n';
      }
      if (commits.length < page.length) break;
    }
    yield '\n],"reconciliationBreaks":[';
    for (const [index, id] of breakIds.entries())
      yield `${index > 0 ? ',' : ''}\n${JSON.stringify(await this.breaks.get(id))}`;
    yield '\n]}\n';
  }
}

function linesOf(commit: StoredCommit, key: SubjectKey, features: Features): string[] {
  const { context, events } = parseCommit(commit);
  const { at, actor, traceId } = context;
  // A provider's link lets its holder act for the user, and a file gets passed around.
  const about = { at: toIso(at), actor, traceId, actionUrl: undefined };
  return events
    .filter(({ type }) => !WITHHELD_EVENTS.includes(type))
    .map((event) => JSON.stringify({ ...opened(event, key, features), ...about }));
}

/** The event with each sealed field replaced by what it holds. */
function opened(event: DomainEvent, key: SubjectKey, features: Features): object {
  const fields = event as unknown as EventFields;
  const entries = Object.entries(fields).map(([field, value]): [string, unknown] => {
    const sealed = features.sealedField(event.type, field);
    if (!sealed && field.startsWith('sealed'))
      logger.error(`No feature module lists ${event.type}.${field} under \`sealedFields\`, so it is exported sealed`);
    if (!sealed || value === undefined) return [field, value];
    // A recovered refund has no reason, and what was sealed under a key that the vault lost cannot be read.
    const text = key.tryOpen(value, sealed.binding(fields) ?? '');
    if (text === undefined && value !== '')
      logger.warn(`${event.type}.${field} does not open with its key and binding`);
    if (text === undefined) return [sealed.name, null];
    return [sealed.name, sealed.isJson ? JSON.parse(text) : text];
  });
  return Object.fromEntries(entries);
}
