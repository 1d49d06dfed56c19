import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { Refusal } from '#core/refusal';

type Network = ReturnType<typeof ipaddr.parseCIDR>;

/** The only IPv6 addresses that are handed out for the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

function isNetwork(text: string): boolean {
  return isIP(text.split('/')[0] ?? '') !== 0 && ipaddr.isValidCIDR(text);
}

export const webhooksEnvironment = z.object({
  WEBHOOK_PRIVATE_NETWORKS: z
    .string()
    .default('')
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .refine((list) => list.every(isNetwork), 'must be networks such as 127.0.0.0/8,10.1.0.0/16,::1/128'),
});

function notAllowed(why: string): Refusal {
  return new Refusal('invalid', 'destination_not_allowed', why);
}

/** Where webhooks may go: over TLS to the internet, and with or without TLS to the networks that an operator names. */
export class Destinations {
  private readonly networks: readonly Network[];

  constructor({ WEBHOOK_PRIVATE_NETWORKS }: z.output<typeof webhooksEnvironment>) {
    this.networks = WEBHOOK_PRIVATE_NETWORKS.map((network) => ipaddr.parseCIDR(network));
  }

  allows(protocol: string, address: string): boolean {
    if (!ipaddr.isValid(address)) return false;
    // An IPv4 address written as IPv6 is judged as the IPv4 address that it reaches.
    const ip = ipaddr.process(address);
    const isIn = (network: Network): boolean => ip.kind() === network[0].kind() && ip.match(network);
    if (this.networks.some(isIn)) return true;
    return protocol === 'https:' && ip.range() === 'unicast' && (ip.kind() === 'ipv4' || isIn(GLOBAL_IPV6));
  }

  /** What can be told from the URL alone. A name is judged at each connection, by the address that it then has. */
  refusalOf({ protocol, hostname, username, password }: URL): Refusal | undefined {
    if (protocol !== 'https:' && protocol !== 'http:') return notAllowed('The URL must start with https://.');
    if (username !== '' || password !== '')
      return notAllowed('The URL may not hold a user name or a password. Verify the signature instead.');
    const address = hostname.replace(/^\[|\]$/g, '');
    const mayBeAllowed = isIP(address)
      ? this.allows(protocol, address)
      : protocol === 'https:' || this.networks.length > 0;
    if (mayBeAllowed) return undefined;
    return notAllowed(
      'Webhooks go to public addresses over https. For a private address or plain http, an operator names its network in WEBHOOK_PRIVATE_NETWORKS.',
    );
  }

  check(text: string): URL {
    if (!URL.canParse(text)) throw notAllowed('The URL is not a valid absolute URL, such as https://example.com/hook.');
    const url = new URL(text);
    const refusal = this.refusalOf(url);
    if (refusal) throw refusal;
    return url;
  }
}
