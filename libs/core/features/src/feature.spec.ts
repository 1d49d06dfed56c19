import { CheckedClock, type Decider, Ledger } from '#core/ledger';
import { origin, TILL, Tills } from '../../ledger/test/tills.js';
import { Feature, type FeatureParts, Features } from './feature.js';

const take: Decider<object> = { name: 'Take', decide: () => [{ type: 'Noted' }] };

function featureOf(parts: FeatureParts) {
  @Feature(parts)
  class Module {}
  return Module;
}

it.each<[string, FeatureParts]>([
  ['listed', { deciders: [{ ...take }] }],
  ['built from the other features', { decidersFrom: [() => [{ ...take }]] }],
])('refuses a second decider of one name, when it is %s', (_, parts) => {
  expect(() => new Features([featureOf({ deciders: [take] }), featureOf(parts)])).toThrow(
    'Two deciders are named Take',
  );
});

it('has the ledger refuse a decider that no module declares, and record nothing for it', async () => {
  const tills = new Tills();
  const { deciders } = new Features([featureOf({ deciders: [take] })]);
  const ledger = new Ledger(tills.log, (await tills.start()).index, tills.db, new CheckedClock(tills.clock), deciders);
  const send = (decider: Decider<object>) => ledger.transact({ stream: TILL, decider, input: {}, origin });

  await expect(send({ ...take, name: 'Hidden' })).rejects.toThrow('No feature module declares the decider Hidden');
  expect(tills.log.appends).toHaveLength(0);
  await send(take);
  expect(tills.log.appends).toHaveLength(1);
  await tills.close();
});
