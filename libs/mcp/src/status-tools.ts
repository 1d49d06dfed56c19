import { z } from 'zod';
import { ID_PATTERN, fetchStatus } from './statuses.js';
import { READ_ONLY, tool, type Tool } from './tool.js';
import { MAX_WAIT_SECONDS, waitFor } from './waiting.js';

const id = z
  .string()
  .regex(ID_PATTERN, 'must be the id that another tool gave you')
  .describe('As another tool gave it.');

const checkStatus = tool({
  name: 'check_status',
  title: 'Check a payment or a request',
  description: 'Says how a payment, a refund, a mandate or a request for consent stands now.',
  annotations: READ_ONLY,
  input: z.strictObject({ id }),
  run: async (input, { api }) => ({ result: (await fetchStatus(api, input.id)).result }),
});

const waitForAnswer = tool({
  name: 'wait_for_answer',
  title: 'Wait for an answer',
  description:
    'Waits until the user, a reviewer or the provider has answered a payment, a refund, a mandate or a request for consent. Give the user the link first.',
  annotations: READ_ONLY,
  input: z.strictObject({ id, seconds: z.int().min(1).max(MAX_WAIT_SECONDS).default(30) }),
  run: (input, session) => waitFor(session, input.id, input.seconds),
});

export const STATUS_TOOLS: readonly Tool[] = [checkStatus, waitForAnswer];
