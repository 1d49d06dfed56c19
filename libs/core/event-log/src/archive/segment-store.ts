export interface ByteRange {
  readonly start: number;
  readonly bytes: number;
}

/** Where segments are kept. Their names derive from their content, and nothing here can delete one. */
export interface SegmentStore {
  /** Where the store is, as shown to operators. It holds no secret. */
  readonly location: string;
  /** Resolves once the bytes are durable. They appear whole or not at all. */
  put(name: string, bytes: Buffer): Promise<void>;
  /** Undefined when there is no such segment. One that ends early gives fewer bytes than were asked for. */
  get(name: string, range?: ByteRange): Promise<Buffer | undefined>;
}
