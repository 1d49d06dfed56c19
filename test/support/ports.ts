import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

/** Starts the server on a free loopback port. */
export async function listenLocally(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}` };
}

/** A loopback port that was free a moment ago. */
export async function freePort() {
  const server = createServer();
  const { port } = await listenLocally(server);
  await once(server.close(), 'close');
  return port;
}
