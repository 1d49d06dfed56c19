import type { Refusal } from '#core/refusal';
import { Intake, MAX_CROWDED_MS, MAX_STANDING_PARTIES, MAX_WAITING, MAX_WAITING_PER_PARTY } from './intake.js';

const codeOf = (turn: Promise<true>) => turn.then(String, (refusal: unknown) => (refusal as Refusal).code);
const count = (codes: string[], code: string) => codes.filter((each) => each === code).length;

describe('the intake', () => {
  it('serves a latecomer ahead of a flood, and each party in its own order', async () => {
    const intake = new Intake();
    const served: string[] = [];
    const flood = Array.from({ length: 500 }, (_, index) => `flood ${index}`);
    await Promise.all(
      [...flood, 'other 0'].map((name) => intake.turnOf(name.slice(0, 5)).then(() => served.push(name))),
    );
    expect(served).toEqual([flood[0], 'other 0', ...flood.slice(1)]);
  });

  it('gives way to arriving connections, but not for ever', async () => {
    const intake = new Intake();
    let turns = 0;
    const now = jest.spyOn(performance, 'now').mockImplementation(() => turns);
    let connecting: NodeJS.Immediate | undefined;
    const connect = () => {
      turns++;
      intake.noteConnection();
      connecting = setImmediate(connect);
    };
    connect();
    await intake.turnOf('waiting');
    clearImmediate(connecting);
    now.mockRestore();
    expect(turns).toBe(101);
  });

  it('refuses a flood at its own limit, and still has room for others', async () => {
    const intake = new Intake();
    const flood = Array.from({ length: MAX_WAITING + 1 }, () => codeOf(intake.turnOf('flood')));
    expect(await codeOf(intake.turnOf('other'))).toBe('true');
    const codes = await Promise.all(flood);
    expect(count(codes, 'true')).toBe(MAX_WAITING_PER_PARTY);
    expect(count(codes, 'too_many_commands')).toBe(MAX_WAITING + 1 - MAX_WAITING_PER_PARTY);
  });

  it('takes a burst whole, keeps a crowd that stays to a short queue, and takes a burst again after it', async () => {
    const intake = new Intake();
    let [time, serial] = [0, 0];
    const now = jest.spyOn(performance, 'now').mockImplementation(() => time);
    const arrive = (parties: number) => Array.from({ length: parties }, () => codeOf(intake.turnOf(String(serial++))));
    const refused = async (turns: Promise<string>[]) => count(await Promise.all(turns), 'overloaded');
    const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

    const early = arrive(800);
    await nextTurn();
    time += MAX_CROWDED_MS;
    await nextTurn();
    early.push(...arrive(350));
    time += 1;
    for (let turn = 0; turn < 2; turn++) await nextTurn();
    const late = arrive(MAX_STANDING_PARTIES);
    // Each of the two turns since there were 800 has let a quarter in.
    expect([await refused(early), await refused(late)]).toEqual([0, 450]);
    expect(await refused(arrive(1_500))).toBe(0);
    now.mockRestore();
  });

  it('sheds what does not fit, says when to retry, and recovers', async () => {
    const intake = new Intake();
    const admitted = Array.from({ length: MAX_WAITING }, (_, party) => intake.turnOf(String(party)));
    await expect(intake.turnOf('late')).rejects.toMatchObject({
      code: 'overloaded',
      details: { retryAfterSeconds: 1 },
    });
    await Promise.all(admitted);
    expect(await intake.turnOf('late')).toBe(true);
  });
});
