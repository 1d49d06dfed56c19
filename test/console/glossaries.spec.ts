import { REFUSAL_MESSAGES } from '#access/consent';
import { REASONS } from '../../apps/console/src/staff/kit/glossaries/reasons.js';
import { TERMS } from '../../apps/console/src/staff/kit/glossaries/terms.js';
import { EFFECTS, type EndingCode } from '../../libs/spending/payments/src/domain/reasons.js';

/** A record, so that a new ending does not compile until it is here. */
const ENDINGS: Record<EndingCode, true> = {
  provider_declined: true,
  not_charged_in_time: true,
  stopped_before_charging: true,
  authorization_not_redeemed: true,
};

// A code that a glossary lacks is spelled out in English, whatever the reader's language.

it("words every reason for a payment's outcome, and no other", () => {
  expect(Object.keys(REASONS).sort()).toEqual(Object.keys({ ...EFFECTS, ...ENDINGS }).sort());
});

it('words every reason for denying an access', () => {
  expect(Object.keys(REFUSAL_MESSAGES).filter((code) => !TERMS[code])).toEqual([]);
});
