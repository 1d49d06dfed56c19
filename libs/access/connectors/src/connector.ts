/** Facts about a person that hold now, and to which a date range does not apply. */
export const TIMELESS_FIELDS: readonly string[] = [
  'health.medication.current',
  'profile.identity.name',
  'profile.identity.birth_date',
  'profile.contact.phone',
  'profile.contact.email',
  'profile.contact.address',
];

export const MAX_RECORDS_PER_FIELD = 10_000;

/** A blood pressure is `{systolic, diastolic}`, an address `{line, city, region, postalCode, country}`. */
export type DataValue = number | string | boolean | Readonly<Record<string, number | string>>;

export interface DataRecord {
  /** From a connector, the source's own id. From `Connectors`, an opaque one that is the same on every read. */
  readonly id: string;
  /** In milliseconds. Null for a standing fact, or where the source does not say. */
  readonly at: number | null;
  readonly value: DataValue;
  /** A UCUM code such as `kg`, or `steps`. */
  readonly unit?: string;
}

export interface InstantRange {
  /** In milliseconds, inclusive. */
  readonly from?: number;
  /** In milliseconds, exclusive. */
  readonly to?: number;
}

export interface SourceQuery extends InstantRange {
  /** What the source calls the person: a patient's id, or a row's key. Empty for the organisation. */
  readonly subject: string;
  /** Only fields that the connector serves. */
  readonly fields: readonly string[];
  /** The person's time zone, for dates that the source gives without one. */
  readonly timeZone: string;
  readonly now: number;
  readonly signal: AbortSignal;
}

export type DataHolder = 'user' | 'organisation';

/** One source of data. It knows nothing of permissions: it is asked only for what has been permitted. */
export interface Connector {
  readonly name: string;
  /** True when its data is made up. */
  readonly sample: boolean;
  /** Whether the source knows a user by the host's own user id. If not, each user has to be linked. */
  readonly knowsUserIds: boolean;
  /** The organisation's data is never given as a user's, nor the other way round. */
  serves(field: string, holder: DataHolder): boolean;
  /** What the field always leaves out. The text is the same for everyone, or it would tell who has such records. */
  caveatOf?(field: string): string | undefined;
  /** Describes a valid id of a person in this source, or is undefined when `subject` is one. */
  faultOfSubject?(subject: string): string | undefined;
  /** Returns the records by field, in any order. It throws rather than return part of a field's records. */
  fetch(query: SourceQuery): Promise<ReadonlyMap<string, readonly DataRecord[]>>;
  close?(): Promise<void>;
}

/** The deployment's connectors. A field is read from the first that serves it. */
export class Sources {
  constructor(
    readonly all: readonly Connector[],
    readonly timeoutMs: number,
  ) {}

  async onApplicationShutdown(): Promise<void> {
    for (const connector of this.all) await connector.close?.();
  }
}
