// A tool loop with no framework. The loop holds the orchestrator's key, and the model's calls run under a task token.
// In your project, import from '@countersign/client'.
import { type Client, ConflictError, InvalidRequestError, type Schemas, WaitTimeoutError } from '../src/index.js';

const MAX_TURNS = 10;
const TASK_SECONDS = 3_600;

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The model wrote these, so they may be anything. */
  readonly input: Readonly<Record<string, unknown>>;
}

export interface Turn {
  readonly role: 'assistant';
  readonly text: string;
  readonly calls: readonly ToolCall[];
}

export type Message = Turn | { role: 'user'; text: string } | { role: 'tool'; callId: string; result: object };

/** Wrap your model's SDK in this. */
export type Model = (messages: readonly Message[], tools: typeof TOOLS) => Promise<Turn>;

export const TOOLS = [
  {
    name: 'pay',
    description: 'Pay a merchant for an order. The user is asked where that is needed. Never pay one order twice.',
    parameters: {
      type: 'object',
      required: ['merchantId', 'yuan', 'order'],
      properties: {
        merchantId: { type: 'string' },
        yuan: { type: 'string', description: 'A decimal, such as "19.90".' },
        order: { type: 'string', description: "The merchant's order number." },
      },
    },
  },
];

export interface Errand {
  readonly orchestrator: Client;
  readonly model: Model;
  readonly userId: string;
  /** What the user wrote. It reaches Countersign from this code, and never through the model. */
  readonly words: string;
  readonly askUser: (payment: Schemas['Payment']) => void;
}

/** Code converts the unit, and by digits: 19.9 * 100 is 1989.9999999999998. */
function fenOf(yuan: unknown): number | undefined {
  const [, whole, fraction = ''] = (typeof yuan === 'string' && /^(\d{1,10})(?:\.(\d\d?))?$/.exec(yuan)) || [];
  return whole === undefined ? undefined : Number(whole + fraction.padEnd(2, '0'));
}

async function pay(agent: Client, { id, input }: ToolCall, { askUser }: Errand): Promise<object> {
  const { merchantId, order: reference } = input;
  const amountMinor = fenOf(input.yuan);
  if (amountMinor === undefined || typeof merchantId !== 'string' || typeof reference !== 'string')
    return { error: 'Give merchantId, order and yuan as strings, with yuan such as "19.90".' };
  try {
    // The key makes a retry of this call the same payment. The reference does so for a new call for the same order.
    const body = { merchantId, amountMinor, currency: 'CNY', reference };
    const proposed = await agent.proposePayment({ body, idempotencyKey: id });
    if (proposed.status === 'needs_confirmation') askUser(proposed);
    const { status, reasons } = await agent.waitForPayment(proposed.id);
    return { status, reasons };
  } catch (error) {
    if (error instanceof WaitTimeoutError)
      return { status: 'undecided', advice: 'It may yet be paid. Do not pay again.' };
    if (error instanceof InvalidRequestError || error instanceof ConflictError) return { error: error.message };
    // The outcome may be unknown. Told of a failure, a model would look for another way to pay.
    throw error;
  }
}

/** Resolves to the model's last words. */
export async function runErrand(errand: Errand): Promise<string> {
  const { orchestrator, model, userId, words } = errand;
  const task = await orchestrator.openTask({
    body: { userId, agentId: 'assistant', purpose: 'shopping', utterance: words, tokenSeconds: TASK_SECONDS },
  });
  const agent = orchestrator.with({ token: task.token });
  const messages: Message[] = [{ role: 'user', text: words }];
  for (let turns = 0; turns < MAX_TURNS; turns++) {
    const turn = await model(messages, TOOLS);
    messages.push(turn);
    if (turn.calls.length === 0) {
      await agent.endTask({ path: { id: task.id } });
      return turn.text;
    }
    for (const call of turn.calls) {
      const result = call.name === 'pay' ? await pay(agent, call, errand) : { error: 'There is no such tool.' };
      messages.push({ role: 'tool', callId: call.id, result });
    }
  }
  throw new Error(`The model did not finish in ${MAX_TURNS} turns.`);
}
