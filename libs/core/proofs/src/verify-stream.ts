import { brokenChain, endAfter, follows, readCommit, STREAM_START } from './commit-reader.js';
import { requireIncluded } from './entry.js';
import { Fault, faultAt } from './fault.js';
import type { Lines } from './files.js';
import type { Statement } from './statement.js';
import type { Counts } from './verify-log.js';

/** Each commit is proven to be in the tree. The chain shows that none is missing between, and the signed head that none is at the end. */
export function verifyStream(lines: Lines, head: Statement<'stream head'>): Counts {
  const { stream } = head;
  let [end, commits] = [STREAM_START, 0];
  for (; !lines.isAtEnd; commits++) {
    const commit = readCommit(lines);
    const { header, place } = commit;
    if (header.stream !== stream || end.hash === head.hash) throw faultAt('commit_inserted', place, 'was inserted');
    requireIncluded(header, head, place);
    if (!follows(end, header)) throw brokenChain(end, commit, lines);
    end = endAfter(header);
  }
  if (end.hash === head.hash) return { commits, events: end.nextRevision, streams: 1 };
  throw new Fault(
    'tail_cut',
    `The tail was cut: ${stream} was signed with ${head.nextRevision} events, and revision ${end.nextRevision} is the first one missing.`,
    { stream, revision: end.nextRevision, line: lines.line },
  );
}
