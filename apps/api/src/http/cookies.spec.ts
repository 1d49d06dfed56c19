import Fastify from 'fastify';
import { Links } from '#context/identity';
import { Clock, HOUR_MS } from '#core/time';
import { Cookies } from './cookies.js';

it('behind TLS, sets and reads only cookies that no other host can plant', async () => {
  const cookies = new Cookies(new Links('https://pay.example.com'), new Clock());
  const server = Fastify().get('/', (request, reply) => {
    cookies.set(reply, 'user', { token: 'new', expiresAt: Date.now() + HOUR_MS });
    return { token: cookies.read(request, 'user') };
  });
  const { headers, body } = await server.inject({
    url: '/',
    headers: { cookie: 'countersign_user=planted; __Host-countersign_user=ours' },
  });
  expect(body).toBe('{"token":"ours"}');
  expect(headers['set-cookie']).toMatch(
    /^__Host-countersign_user=new; Max-Age=\d+; Path=\/; HttpOnly; Secure; SameSite=Strict$/,
  );
});
