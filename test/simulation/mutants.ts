import type { INestApplicationContext } from '@nestjs/common';
import { sql } from 'kysely';
import { Shredder } from '#oversight/erasure';
import { consentSlice } from '#access/consent';
import { type Commit, EMPTY_HEAD, hashOf, headAfter } from '#core/event-log';
import { CheckedClock, Ledger, type StreamView, userKeyOfStream } from '#core/ledger';
import { LogWitness, LossWatch, ResumeServiceHandler } from '#oversight/operations';
import { type ProviderOutcome, Providers } from '#spending/providers';
import { Vault } from '#core/vault';
import { spendingSlice } from '../../libs/spending/payments/src/domain/spending.js';
import type { Mutant } from './world/world.js';

const TIMED_OUT: ProviderOutcome = { status: 'failed', code: 'timeout' };

function ignoreLosses(app: INestApplicationContext): void {
  app.get(LogWitness).check = app.get(LossWatch).check = () => Promise.resolve();
}

/** The store puts a commit at the end of its stream, whatever the writer took the end to be. Resends stay harmless. */
const noRevisionCheck: Mutant = {
  scenario: 'payments',
  // A moved commit has another hash, so the service would take it for lost and pause before any money moved.
  inInstance: ignoreLosses,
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
      const decider: typeof command.decider = {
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

const evolveConsent = consentSlice.evolve.bind(consentSlice);

/** A revocation is recorded and answered, but the grant stays among the live ones. Replay has the same bug, and agrees. */
const revocationIgnored: Mutant = {
  scenario: 'privacy',
  inInstance() {
    consentSlice.evolve = (state, event, at) => {
      if (event.type !== 'GrantRevoked') evolveConsent(state, event, at);
    };
  },
  afterRun() {
    consentSlice.evolve = evolveConsent;
  },
};

const keyKept: Mutant = {
  scenario: 'privacy',
  inInstance(app) {
    app.get(Vault).destroy = () => Promise.resolve();
  },
};

const erasuresNotReapplied: Mutant = {
  scenario: 'restore',
  inInstance(app) {
    app.get(Shredder).eraseAgain = () => Promise.resolve({ known: 0, reapplied: 0 });
  },
};

/** `resume` accepts the differences, and writes none of them back. */
const lostChargesDropped: Mutant = {
  scenario: 'restore',
  inInstance(app) {
    app.get(ResumeServiceHandler)['recover'] = () => Promise.resolve();
  },
};

const lossUnnoticed: Mutant = { scenario: 'failover', inInstance: ignoreLosses };

/** An instance believes its own clock, whatever the database's says. */
const clockUnchecked: Mutant = {
  scenario: 'out of step',
  inInstance(app) {
    app.get(CheckedClock)['offsetAt'] = () => 0;
  },
};

/** A stream keeps the latest time that it has had, however far ahead that is. */
const noClockCorrection: Mutant = {
  scenario: 'clock jump',
  inInstance(app) {
    app.get(Ledger)['setTime'] = (_, state) => {
      state.now = Math.max(state.recordedAt, app.get(CheckedClock).now());
    };
  },
};

export const MUTANTS: Readonly<Record<string, Mutant>> = {
  'no-revision-check': noRevisionCheck,
  'timeout-is-failure': timeoutIsFailure,
  'limit-from-projection': limitFromProjection,
  'no-gap-read': noGapRead,
  'revocation-ignored': revocationIgnored,
  'key-kept': keyKept,
  'erasures-not-reapplied': erasuresNotReapplied,
  'lost-charges-dropped': lostChargesDropped,
  'loss-unnoticed': lossUnnoticed,
  'clock-unchecked': clockUnchecked,
  'no-clock-correction': noClockCorrection,
};
