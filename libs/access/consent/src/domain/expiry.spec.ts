import { DirectoryModule } from '#context/directory';
import { EMPTY_HEAD, nextCommit } from '#core/event-log';
import { Features } from '#core/features';
import type { DomainEvent } from '#core/ledger';
import { StreamState } from '../../../../core/ledger/src/stream-state.js';
import { readAccessContext } from './access.js';
import { expireAccessRecords } from './expiry.js';
import { consentSlice } from './state.js';

const denial = (accessId: string) => ({ type: 'AccessDenied', accessId, items: [], sealedContext: 'sealed' });

function streamOf(...history: [at: number, event: DomainEvent & Record<string, unknown>][]) {
  const stream = new StreamState('user-a', [...new Features([DirectoryModule]).slices, consentSlice]);
  for (const [at, event] of history) {
    const context = { at, command: 'Test', actor: [], traceId: '', writer: '' };
    stream.apply(nextCommit('user-a', EMPTY_HEAD, context, [event]), context, [event]);
  }
  return stream;
}

it('keeps the context of an expired access shut, and only that', () => {
  const stream = streamOf([9, denial('old')], [10, denial('new')], [50, { type: 'AccessRecordsExpired', before: 10 }]);
  const open = (accessId: string) => readAccessContext.decide(stream, { accessId, sealedReason: '' });

  expect(open('old')).toMatchObject({ code: 'access_record_expired' });
  expect(open('new')).toEqual([{ type: 'AccessContextRead', accessId: 'new', sealedReason: '' }]);
});

it('only ever moves forward, and not under a legal hold', () => {
  const expired = streamOf([50, { type: 'AccessRecordsExpired', before: 10 }]);
  const held = streamOf([50, { type: 'LegalHoldPlaced', holdId: 'hld_a' }]);

  expect([9, 10, 11].map((before) => expireAccessRecords.decide(expired, { before }))).toEqual([
    [],
    [],
    [{ type: 'AccessRecordsExpired', before: 11 }],
  ]);
  expect(expireAccessRecords.decide(held, { before: 11 })).toEqual([]);
});
