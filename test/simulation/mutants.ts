import { sql } from 'kysely';
import { type Commit, EMPTY_HEAD, hashOf, headAfter } from '#event-log';
import { type Decider, Ledger, type StreamView, userKeyOfStream } from '#ledger';
import { type Outcome, Providers } from '#providers';
import { spendingSlice } from '../../libs/payments/src/domain/spending.js';
import type { Mutant } from './world/world.js';

const TIMED_OUT: Outcome = { status: 'failed', code: 'timeout' };

/** The store puts a commit at the end of its stream, whatever the writer took the end to be. Resends stay harmless. */
const noRevisionCheck: Mutant = {
  async beforeAppend(commits, log) {
    const stored = await log.read(commits[0]!.stream, 0, Number.MAX_SAFE_INTEGER);
    const landed = stored.filter(({ body }) => commits.some((commit) => commit.body === body));
    if (landed.length > 0) return landed;
    let head = stored.length > 0 ? headAfter(stored.at(-1)!) : EMPTY_HEAD;
    return commits.map((commit): Commit => {
      const moved = { ...commit, revision: head.nextRevision, previousHash: head.hash };
      moved.hash = hashOf(moved);
      head = headAfter(moved);
      return moved;
    });
  },
};

const timeoutIsFailure: Mutant = {
  inInstance(app) {
    for (const provider of app.get(Providers).all) {
      const charge = provider.charge.bind(provider);
      provider.charge = (order) => charge(order).catch(() => TIMED_OUT);
    }
  },
};

/** Deciders see what the spending read model says of the day, in place of what the stream says. */
const limitFromProjection: Mutant = {
  inInstance(app, world) {
    const ledger = app.get(Ledger);
    const transact = ledger.transact.bind(ledger);
    ledger.transact = async (command, answer) => {
      const { rows } = await sql<{ date: string; currency: string; amount_minor: number }>`
        select date, currency, amount_minor from spending
        where period = 'day' and user_key = ${userKeyOfStream(command.stream)}`.execute(
        world.readModels.direct.tables(),
      );
      const misled = (stream: StreamView): StreamView => ({
        now: stream.now,
        nextRevision: stream.nextRevision,
        recall: (key) => stream.recall(key),
        state: ((slice: typeof spendingSlice) => {
          const state = stream.state(slice);
          if (slice !== spendingSlice) return state;
          const today = rows.filter(({ date }) => date === state.day.window?.date);
          return {
            ...state,
            day: { ...state.day, spentMinor: Object.fromEntries(today.map((row) => [row.currency, row.amount_minor])) },
          };
        }) as StreamView['state'],
      });
      const decider: Decider<typeof command.input> = {
        ...command.decider,
        decide: (stream, input) => command.decider.decide(misled(stream), input),
      };
      return transact({ ...command, decider }, answer);
    };
  },
};

/** A key that memory has dropped and the lagging index has not reached is taken to be new. */
const noGapRead: Mutant = {
  inInstance(app) {
    app.get(Ledger)['loader']['readGap'] = () => Promise.resolve();
  },
};

export const MUTANTS: Readonly<Record<string, Mutant>> = {
  'no-revision-check': noRevisionCheck,
  'timeout-is-failure': timeoutIsFailure,
  'limit-from-projection': limitFromProjection,
  'no-gap-read': noGapRead,
};
