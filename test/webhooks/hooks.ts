import type { DeliveryView, FeedPage, NoticeView, WebhookView } from '#oversight/webhooks';
import { Receiver } from '../support/receiver.js';
import { eventually, type Service } from '../support/service.js';

export const LOOPBACK_ALLOWED = { WEBHOOK_PRIVATE_NETWORKS: '127.0.0.1/32' };

export const feed = <Item = NoticeView>(service: Service, token: string, query = '') =>
  service.call<FeedPage<Item>>(token, `GET /v1/feed?${query}`);

/** A webhook with a receiver of its own. */
export async function createHook(service: Service, fields: object = { kinds: ['payment_made'] }) {
  const { admin } = service.keys;
  const receiver = await Receiver.start();
  const body = { url: `${receiver.url}/hook?token=in-the-query`, ...fields };
  const { id, secret } = await service.call<WebhookView & { secret: string }>(admin, 'POST /v1/webhooks', body);
  const call = <Body = WebhookView>(method: string, path = '', sent?: object) =>
    service.call<Body>(admin, `${method} /v1/webhooks/${id}${path}`, sent);
  const deliveries = (query = '') => service.all<DeliveryView>(admin, `/v1/webhooks/${id}/deliveries${query}`);
  return {
    id,
    secret,
    receiver,
    call,
    deliveries,
    /** Newest first. */
    shows: (...expected: Partial<DeliveryView>[]) =>
      eventually(async () => expect(await deliveries()).toMatchObject(expected)),
    remove: () => call('DELETE').finally(() => receiver.close()),
  };
}

export type Hook = Awaited<ReturnType<typeof createHook>>;
