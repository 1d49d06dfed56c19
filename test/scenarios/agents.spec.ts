import { startService } from '../support/errand.js';
import { stockDirectory } from '../support/payer.js';
import type { Service } from '../support/service.js';
import { describeMcp } from './mcp-tools.js';
import { describeMisbehaviour } from './misbehaviour.js';

let service: Service;

beforeAll(async () => {
  service = await startService();
  await stockDirectory(service);
});
afterAll(() => service.destroy());

describeMcp(() => service);
describeMisbehaviour(() => service);
