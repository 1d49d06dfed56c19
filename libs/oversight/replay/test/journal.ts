import { DirectoryModule } from '#context/directory';
import { type Commit, EMPTY_HEAD, type Head, headAfter, nextCommit, SqliteLog } from '#core/event-log';
import { IdentityModule } from '#context/identity';
import { type Decider, type DomainEvent, type StreamView, userStream, withInput } from '#core/ledger';
import { PAYMENT_POLICY, PaymentsModule } from '#spending/payments';
import { PolicyModule, policySlice, publishDefaultPolicy } from '#context/policy';
import { Features } from '#core/features';
import { MemoryStream } from '../../../core/ledger/test/memory-stream.js';
import { Wallet } from '../../../spending/payments/test/wallet.js';

export const PAYING = new Features([DirectoryModule, IdentityModule, PaymentsModule, PolicyModule]);
export const STREAM = userStream('0000003c'.padEnd(24, '0'));

/** A command and what came of it, open to a forger's edits until the log is written. */
export interface Entry {
  stream: string;
  at: number;
  command: string;
  input: unknown;
  events: readonly DomainEvent[];
}

/** The decider, writing down what it decides. */
function noting<Input>(decider: Decider<Input>, stream: string, entries: Entry[]): Decider<Input> {
  const decide = (view: StreamView, input: Input) => {
    const events = decider.decide(view, input);
    if (Array.isArray(events) && events.length > 0)
      entries.push({ stream, at: view.now, command: decider.name, input, events });
    return events;
  };
  return { ...decider, decide };
}

/** A wallet and the organisation's policy stream, whose commands can be written out as a log. */
export class Journal extends Wallet {
  // Only declared: the wallet's constructor runs commands before any field of this class could be set.
  declare entries: Entry[] | undefined;
  private readonly policies = new MemoryStream([policySlice], 0);

  constructor() {
    super();
    this.govern(publishDefaultPolicy, { kind: PAYMENT_POLICY.name, sections: PAYMENT_POLICY.defaults });
  }

  override run<Input>(decider: Decider<Input>, input: Input) {
    return super.run(noting(decider, STREAM, (this.entries ??= [])), input);
  }

  govern<Input>(decider: Decider<Input>, input: Input) {
    this.policies.now = this.now;
    return this.policies.run(noting(decider, policySlice.streams, this.entries!), input);
  }

  last(command: string) {
    return this.entries!.findLast((entry) => entry.command === command)!;
  }

  /** With sound hash chains, whatever has been done to the entries. */
  commits() {
    const heads = new Map<string, Head>();
    return this.entries!.map(({ stream, at, command, input, events }): Commit => {
      const context = withInput({ at, command, actor: [], traceId: 'trace', writer: 'test' }, input);
      const commit = nextCommit(stream, heads.get(stream) ?? EMPTY_HEAD, context, events);
      heads.set(stream, headAfter(commit));
      return commit;
    });
  }

  async inLog<Result>(work: (log: SqliteLog) => Promise<Result>) {
    const log = new SqliteLog(':memory:');
    await log.appendInOrder(this.commits());
    return work(log).finally(() => log.close());
  }
}
