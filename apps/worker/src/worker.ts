import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { Settings } from '#core/settings';
import { Health } from '#oversight/operations';
import { createServices, type Duties, runProcess } from '#server';
import { answerProbes } from './probes.js';

/** Runs the projections and the jobs until the process is told to stop. Its port answers only probes and scrapes. */
export function runWorker(settings: Settings, duties: Duties, onReady: (url: string) => void): Promise<void> {
  return runProcess(settings, duties, async (stores) => {
    const app = await createServices(stores, settings);
    const server = createServer(answerProbes(app)).listen(settings.values.PORT, settings.values.HOST);
    await once(server, 'listening');
    const { address, port } = server.address() as AddressInfo;
    return {
      app,
      onReady: () => onReady(`http://${isIPv6(address) ? `[${address}]` : address}:${port}`),
      async drain() {
        await app.get(Health).drain();
        server.close().closeAllConnections();
        return once(server, 'close');
      },
    };
  });
}
