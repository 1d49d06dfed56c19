import type { ErasureHook } from '#core/features';
import { type Decider, type Slice, USER_STREAMS } from '#core/ledger';

export interface Link {
  /** What the source calls the user, bound to the connector's name. */
  readonly sealed: string;
  readonly digest: string;
}

type LinkEvent =
  | ({ readonly type: 'SourceLinked'; readonly connector: string } & Link)
  | { readonly type: 'SourceUnlinked'; readonly connector: string };

/** The user's links, by connector. */
export const linksSlice: Slice<Map<string, Link>, LinkEvent> = {
  name: 'source-links',
  version: 1,
  streams: USER_STREAMS,
  initial: () => new Map(),
  evolve(links, event) {
    switch (event.type) {
      case 'SourceLinked':
        links.set(event.connector, { sealed: event.sealed, digest: event.digest });
        break;
      case 'SourceUnlinked':
        links.delete(event.connector);
    }
  },
};

/** Sets the user's link to a source. An input without a link removes it. */
export const linkSource: Decider<{ connector: string; link?: Link }, LinkEvent> = {
  name: 'LinkSource',
  decide(stream, { connector, link }) {
    if (stream.state(linksSlice).get(connector)?.digest === link?.digest) return [];
    return [link ? { type: 'SourceLinked', connector, ...link } : { type: 'SourceUnlinked', connector }];
  },
};

export const linksErasure: ErasureHook = {
  erases: 'links',
  onErasure: (stream) =>
    [...stream.state(linksSlice).keys()].map((connector): LinkEvent => ({ type: 'SourceUnlinked', connector })),
};
