import { Injectable } from '@nestjs/common';
import { profileSlice, type User } from '#context/directory';
import { ID_PART_LENGTH, Ledger, type StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import {
  type Connector,
  type DataRecord,
  type InstantRange,
  MAX_RECORDS_PER_FIELD,
  type SourceQuery,
  Sources,
  TIMELESS_FIELDS,
} from '../connector.js';
import { type Link, linksSlice } from '../domain/links.js';
import { sourceFailed, tooMuchData } from '../failures.js';

const MAX_READS_IN_FLIGHT = 200;

/** A user, or without `userId` the organisation. */
type DataSubject = Omit<User, 'userId'> & { readonly userId?: string };

type MissingReason = 'no_source' | 'not_linked' | 'no_records';

export interface FieldData {
  /** Oldest first. Empty exactly when `missing` says why. */
  readonly records: readonly DataRecord[];
  readonly missing?: MissingReason;
  /** The connector's name. */
  readonly source?: string;
  /** True when the data is made up. Pass it on to whoever gets the data. */
  readonly sample: boolean;
  /** What the source leaves out of this field for everyone. Pass it on with the data. */
  readonly caveat?: string;
}

export interface SourceView extends Pick<Connector, 'name' | 'sample'> {
  readonly linked: boolean;
}

/** What a fetch needs from the subject's stream. A caller that has just read the stream can save it a second read. */
export interface SourceContext {
  readonly links: ReadonlyMap<string, Link>;
  readonly timeZone: string;
}

export function sourceContextOf(stream: StreamView): SourceContext {
  return { links: new Map(stream.state(linksSlice)), timeZone: stream.state(profileSlice).profile?.timeZone ?? 'UTC' };
}

/** Reads data from wherever it lives. Call it only with fields that have been authorized. */
@Injectable()
export class Connectors {
  private inFlight = 0;

  constructor(
    private readonly sources: Sources,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  /** Returns exactly the fields asked for. Refuses when a source fails, since partial data would give a wrong answer. */
  async fetch(
    subject: DataSubject,
    fields: readonly string[],
    range: InstantRange = {},
    sourceContext?: SourceContext,
  ): Promise<Map<string, FieldData>> {
    const { links, timeZone } = sourceContext ?? (await this.ledger.read(subject.stream, sourceContextOf));
    const found = new Map(
      fields.map((field): [string, FieldData] => [field, { records: [], missing: 'no_source', sample: false }]),
    );
    const read = async (connector: Connector): Promise<void> => {
      const { name, sample } = connector;
      const own = [...found.keys()].filter((field) => this.sourceOf(field, subject) === connector);
      if (own.length === 0) return;
      const known = nameAt(connector, subject, links.get(name));
      const [{ from, to }, now] = [range, this.clock.now()];
      const fetched =
        known === undefined
          ? undefined
          : await this.ask(connector, (signal) => ({ subject: known, fields: own, from, to, timeZone, now, signal }));
      for (const field of own) {
        const all = fetched?.get(field) ?? [];
        if (all.length > MAX_RECORDS_PER_FIELD) throw tooMuchData(name, `${MAX_RECORDS_PER_FIELD} records`);
        const records = (TIMELESS_FIELDS.includes(field) ? all : all.filter((record) => isIn(range, record)))
          .map(({ id, at, value, unit }) => ({ id: opaqueId(subject, name, id), at, value, unit }))
          .sort((a, b) => (a.at ?? -Infinity) - (b.at ?? -Infinity) || a.id.localeCompare(b.id));
        const missing = records.length > 0 ? undefined : fetched ? 'no_records' : 'not_linked';
        found.set(field, { records, missing, source: name, sample, caveat: connector.caveatOf?.(field) });
      }
    };
    await Promise.all(this.sources.all.map(read));
    return found;
  }

  sourcesOf({ stream }: DataSubject): Promise<SourceView[]> {
    return this.ledger.read(stream, (view) =>
      this.sources.all.map(({ name, sample, knowsUserIds }) => ({
        name,
        sample,
        linked: knowsUserIds || view.state(linksSlice).has(name),
      })),
    );
  }

  private sourceOf(field: string, { userId }: DataSubject): Connector | undefined {
    return this.sources.all.find((connector) =>
      connector.serves(field, userId === undefined ? 'organisation' : 'user'),
    );
  }

  private async ask(connector: Connector, query: (signal: AbortSignal) => SourceQuery): ReturnType<Connector['fetch']> {
    if (this.inFlight >= MAX_READS_IN_FLIGHT) throw sourceFailed(connector.name, 'has too many reads waiting');
    const { timeoutMs } = this.sources;
    const reading = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const timedOut = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(sourceFailed(connector.name, `did not answer within ${timeoutMs} ms`));
      }, timeoutMs);
    });
    this.inFlight++;
    try {
      return await Promise.race([timedOut, connector.fetch(query(reading.signal))]);
    } catch (error) {
      // When one field has failed or time is up, this stops the requests for the others.
      reading.abort();
      if (error instanceof Refusal) throw error;
      // A driver's message may quote an address with its password, or a row. Its code does neither.
      const { code, cause } = error as { code?: string; cause?: { code?: string } };
      throw sourceFailed(connector.name, `could not be read (${code ?? cause?.code ?? 'unreadable answer'})`);
    } finally {
      this.inFlight--;
      clearTimeout(timer);
    }
  }
}

/** What the source calls the subject. Undefined for a user whom it does not know. */
function nameAt({ name, knowsUserIds }: Connector, { userId, key }: DataSubject, link?: Link): string | undefined {
  if (userId === undefined) return '';
  if (link) return key.open(link.sealed, name);
  return knowsUserIds ? userId : undefined;
}

/** A record without a time cannot be shown to lie in a range. */
function isIn({ from, to }: InstantRange, { at }: DataRecord): boolean {
  if (at === null) return from === undefined && to === undefined;
  return at >= (from ?? -Infinity) && at < (to ?? Infinity);
}

function opaqueId({ key }: DataSubject, connector: string, id: string): string {
  return `rec_${key.digest(`record ${connector} ${id}`).slice(0, ID_PART_LENGTH)}`;
}
