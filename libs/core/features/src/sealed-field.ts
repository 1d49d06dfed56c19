export type EventFields = Readonly<Record<string, string | undefined>>;

/** How exports and unsealings open one sealed field of an event. */
export interface SealedField {
  readonly event: string;
  readonly field: string;
  /** What the field is called once it is open. */
  readonly name: string;
  /** The text that was authenticated along with the content when it was sealed. */
  binding(event: EventFields): string | undefined;
  readonly isJson?: boolean;
  /** True if only the user's own export opens it, and auditors cannot. */
  readonly userOnly?: boolean;
}
