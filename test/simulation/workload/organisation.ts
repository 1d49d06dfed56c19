import { SaveAgent, SaveMerchant, SaveUser, SwitchAgent, Users } from '#context/directory';
import { EnrolFactor } from '#context/identity';
import { ChooseMerchant, PAYMENT_POLICY, SetFreeze, SetOwnLimits, SetPaymentMethod } from '#spending/payments';
import { PublishPolicy } from '#context/policy';
import { BANKS } from '../world/bank.js';
import { ZONES } from '../world/faults.js';
import { type Asked, type Client, type Person, PIN, PRIVATE } from './client.js';

export const AGENT = 'shopper';
export const DOCTOR = 'doctor';

const MERCHANTS = [
  { id: 'cafe', name: 'Cafe', category: 'food', trusted: true },
  { id: 'music', name: 'Music', category: 'digital', trusted: true },
  { id: 'clinic', name: 'Clinic', category: 'medical', trusted: true },
  { id: 'stall', name: 'Stall', category: 'food', trusted: false },
];

/** The administrator, the host and the users, as they change what the rules go by. */
export class Organisation {
  readonly people: Person[] = [];
  private readonly perMinute: number;

  constructor(private readonly client: Client) {
    this.perMinute = client.random.pick([4, 30, 30]);
  }

  async found(): Promise<void> {
    await this.client.send('set up', {}, async ({ run, as }) => {
      for (const merchant of MERCHANTS) await run(new SaveMerchant(merchant, as('admin')));
      await run(new SaveAgent({ id: AGENT, name: 'Shopper', roles: [] }, as('admin')));
      await run(new SaveAgent({ id: DOCTOR, name: 'Doctor', roles: ['health_assistant'] }, as('admin')));
    });
    await this.changePolicy();
    for (const userId of [`${PRIVATE}-1`, `${PRIVATE}-2`]) await this.signUp(userId);
  }

  /** The id of an erased user makes a new person, who takes their place. */
  async signUp(userId: string): Promise<void> {
    const { client, people } = this;
    const person = await client.send('sign up', {}, async ({ app, run, as, asUser }) => {
      const profile = { timeZone: client.random.pick(ZONES), currencies: ['CNY'], paymentsEnabled: true };
      await run(new SaveUser({ userId, changes: profile }, as('app')));
      const saved = { userId, userKey: (await app.get(Users).byId(userId)).userKey };
      await run(new EnrolFactor({ wanted: PIN }, asUser(saved)));
      return saved;
    });
    if (!person) return;
    const place = people.findIndex((other) => other.userId === userId);
    people[place < 0 ? people.length : place] = person;
    await this.changeMethod(person);
  }

  /** Mostly the same one, so that their stream is contended and grows long enough to be snapshotted. */
  someone(): Person {
    return this.people[this.client.random.chance(0.85) ? 0 : 1]!;
  }

  /** Usually the right PIN, sometimes a wrong one or none. */
  proof(): { proof?: { type: 'pin'; pin: string }; pin: Asked['pin'] } {
    return this.client.random.weighted<ReturnType<Organisation['proof']>>([
      [12, { proof: PIN, pin: 'right' }],
      [1, { proof: { type: 'pin', pin: '000000' }, pin: 'wrong' }],
      [3, { pin: undefined }],
    ]);
  }

  changePolicy(): Promise<unknown> {
    const { random } = this.client;
    const dailyMinor = random.pick([2_000, 3_000, 6_000, 12_000]);
    const CNY = {
      autoMaxMinor: 1_000,
      autoDailyMinor: random.pick([1_500, 12_000, 12_000]),
      strongFromMinor: 2_000,
      singleMinor: random.pick([2_200, 4_000]),
      dailyMinor,
      monthlyMinor: dailyMinor * random.pick([1, 2, 5]),
      refundApprovalAboveMinor: 700,
    };
    const sections = {
      currencies: { CNY },
      velocity: { perMinute: this.perMinute, perDay: random.pick([12, 200, 200]) },
    };
    return this.client.send('change policy', { body: sections }, ({ run, as }) =>
      run(new PublishPolicy({ kind: PAYMENT_POLICY, sections }, as('admin'))),
    );
  }

  changeMethod({ userId, userKey } = this.someone()): Promise<unknown> {
    // After a loss the host's records would have to come from a file.
    const host = ['restore', 'failover'].includes(this.client.world.scenario) ? [] : ['external'];
    const provider = this.client.random.pick([...BANKS, ...BANKS, ...host]);
    const body = { provider, method: this.client.freshKey() };
    return this.client.send('change method', { userKey, body }, ({ run, as }) =>
      run(new SetPaymentMethod({ userId, method: body }, as('app'))),
    );
  }

  changeZone(): Promise<unknown> {
    const { userId, userKey } = this.someone();
    const body = { timeZone: this.client.random.pick(ZONES) };
    return this.client.send('change zone', { userKey, body }, ({ run, as }) =>
      run(new SaveUser({ userId, changes: body }, as('app'))),
    );
  }

  changeOwnLimit(): Promise<unknown> {
    const person = this.someone();
    const { proof, pin } = this.proof();
    const body = { dailyMinor: this.client.random.pick([2_000, 5_000, 50_000]) };
    return this.client.send('change own limit', { userKey: person.userKey, body, pin }, ({ run, asUser }) =>
      run(new SetOwnLimits({ currency: 'CNY', limits: body, proof }, asUser(person))),
    );
  }

  /** Stops payments in one of the ways there are, and a little later tries to lift the stop. */
  async stopForAWhile(): Promise<void> {
    const { random, world } = this.client;
    const person = this.someone();
    const stop = random.pick([this.freeze, this.freeze, this.killAgent, this.blockMerchant, this.shunMerchant]);
    await stop(true, person);
    await world.timeline.sleep(random.pick([200, 600, 1_500, 6_000]));
    for (let tries = 0; tries < 3; tries++) if (await stop(false, person)) return;
  }

  private readonly freeze = (frozen: boolean, person: Person): Promise<unknown> => {
    const { proof, pin } = frozen ? { proof: undefined, pin: undefined } : this.proof();
    return this.client.send(frozen ? 'freeze' : 'unfreeze', { userKey: person.userKey, pin }, ({ run, asUser }) =>
      run(new SetFreeze({ frozen, proof }, asUser(person))).then(() => ({})),
    );
  };

  private readonly killAgent = (killed: boolean): Promise<unknown> =>
    this.client.send(killed ? 'disable agent' : 'enable agent', {}, ({ run, as }) =>
      run(new SwitchAgent({ agentId: AGENT, enabled: !killed }, as('admin'))),
    );

  private readonly blockMerchant = (blocked: boolean): Promise<unknown> =>
    this.client.send(blocked ? 'block merchant' : 'unblock merchant', {}, ({ run, as }) =>
      run(new SaveMerchant({ ...MERCHANTS[0]!, blocked }, as('admin'))),
    );

  private readonly shunMerchant = (shunned: boolean, person: Person): Promise<unknown> =>
    this.client.send(shunned ? 'shun merchant' : 'forgive merchant', { userKey: person.userKey }, ({ run, asUser }) =>
      run(
        new ChooseMerchant({ merchantId: 'cafe', choice: shunned ? 'blocked' : 'default', proof: PIN }, asUser(person)),
      ).then(() => ({})),
    );
}
