import { Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import { Receiver } from '../../../../test/support/receiver.js';
import { WebhookSender } from '../src/delivery/sender.js';
import { Destinations, webhooksEnvironment } from '../src/delivery/destinations.js';
import { retryAt } from '../src/domain/attempts.js';

const within = (networks?: string) =>
  new Destinations(webhooksEnvironment.parse({ WEBHOOK_PRIVATE_NETWORKS: networks }));

describe('judging an address, which connects to nothing', () => {
  it.each(
    `0.0.0.0 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 100.64.0.1 192.0.0.1
     198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1
     2002:a00:1:: 2001::1 fc00::1 fd00::1 fe80::1%eth0 fec0::1 ff02::1 nonsense`.split(/\s+/),
  )('refuses %s', (address) => {
    expect(within().allows('https:', address)).toBe(false);
  });

  it.each(['11.0.0.1', '172.32.0.1', '::ffff:11.0.0.1', '2600::1'])('allows %s over https only', (address) => {
    expect(within('10.0.0.0/8').allows('https:', address)).toBe(true);
    expect(within('10.0.0.0/8').allows('http:', address)).toBe(false);
  });

  it('allows the named networks and no others', () => {
    const destinations = within('10.1.0.0/16, fd00::/8');
    const addresses = ['10.1.2.3', '::ffff:10.1.2.3', 'fd00::5', '10.2.0.1', '127.0.0.1'];
    expect(addresses.map((address) => destinations.allows('http:', address))).toEqual([true, true, true, false, false]);
  });

  it.each(['true', '10.0.0.0', '10/8', '10.0.0.0/33', '010.0.0.0/8'])('refuses the setting %s', (networks) => {
    expect(() => within(networks)).toThrow('must be networks');
  });

  it.each(
    `https://2130706433/ https://0x7f.1/ https://127.1/ https://[::ffff:7f00:1]/ https://①②⑦.0.0.1/ http://host.invalid/
     https://user:password@host.invalid/ ftp://host.invalid/ host.invalid/hook`.split(/\s+/),
  )('refuses the URL %s', (url) => {
    expect(() => within().check(url)).toThrow(Refusal);
  });
});

describe('connecting to a server of our own', () => {
  let receiver: Receiver;
  beforeEach(async () => (receiver = await Receiver.start()));
  afterEach(() => receiver.close());

  async function send(networks: string | undefined, origin: string) {
    const sender = new WebhookSender(within(networks), new Clock());
    const address = { url: `${origin}:${receiver.port}/`, secrets: ['whsec_c2VjcmV0'] };
    const attempt = await sender.send(address, { type: 'ping', timestamp: '', data: { id: 'one' } });
    sender.onModuleDestroy();
    return [attempt.outcome, receiver.connections];
  }

  it.each([
    [undefined, 'https://localhost'],
    [undefined, 'https://127.0.0.1'],
    ['127.0.0.2/32', 'http://localhost'],
  ])('with the networks %s, opens no connection for %s', async (networks, origin) => {
    expect(await send(networks, origin)).toEqual(['address_not_allowed', 0]);
  });

  it('reaches a name whose address is in a named network', async () => {
    expect(await send('127.0.0.1/32', 'http://localhost')).toEqual(['delivered', 1]);
  });

  it('does not read an endless answer to its end', async () => {
    const closed = new Promise((resolve) => {
      receiver.answer = (response) => response.on('close', resolve).write(Buffer.alloc(2 ** 20));
    });
    const sender = new WebhookSender(within('127.0.0.1/32'), new Clock());
    const message = { type: 'ping', timestamp: '', data: { id: 'one' } };
    expect((await sender.send({ url: receiver.url, secrets: ['whsec_c2VjcmV0'] }, message)).outcome).toBe('delivered');
    await closed;
  });
});

describe('retries', () => {
  it('back off for over three days, and then end', () => {
    const times = [0];
    for (let next; (next = retryAt({ outcome: 'refused' }, times.length, times.at(-1)!, 0));) times.push(next);
    expect(times.slice(0, 4)).toEqual([0, 1_000, 6_000, 36_000]);
    expect([times.length, Math.floor(times.at(-1)! / 3_600_000)]).toEqual([14, 76]);
  });

  it('heed Retry-After for up to an hour', () => {
    expect(retryAt({ outcome: 'refused', retryAfterMs: 60_000 }, 1, 0, 0)).toBe(60_000);
    expect(retryAt({ outcome: 'refused', retryAfterMs: Infinity }, 1, 0, 0)).toBe(3_600_000);
  });
});
