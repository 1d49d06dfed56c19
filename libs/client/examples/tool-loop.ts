// A tool loop with no framework. The loop holds the orchestrator's key, and the model's calls run under a task token.
// In your project, import from '@countersign/client'.
import { type Client, ConflictError, InvalidRequestError, type Schemas, WaitTimeoutError } from '../src/index.js';

const MAX_TURNS = 10;
const UNDECIDED: object = { status: 'undecided', advice: 'It may yet be paid. Do not pay again.' };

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

export interface ChatOptions {
  readonly orchestrator: Client;
  readonly model: Model;
  readonly userId: string;
  readonly askUser: (payment: Schemas['Payment']) => void;
}

/** Code converts the unit, and by digits: 19.9 * 100 is 1989.9999999999998. */
function fenOf(yuan: unknown): number | undefined {
  const [, whole, fraction = ''] = (typeof yuan === 'string' && /^(\d{1,10})(?:\.(\d\d?))?$/.exec(yuan)) || [];
  return whole === undefined ? undefined : Number(whole + fraction.padEnd(2, '0'));
}

async function pay(agent: Client, { id, input }: ToolCall, { orchestrator, askUser }: ChatOptions): Promise<object> {
  const { merchantId, order: reference } = input;
  const amountMinor = fenOf(input.yuan);
  if (amountMinor === undefined || typeof merchantId !== 'string' || typeof reference !== 'string')
    return { error: 'Give merchantId, order and yuan as strings, with yuan such as "19.90".' };
  try {
    // The key makes a retry of this call the same payment. The reference does so for a new call for the same order.
    const body = { merchantId, amountMinor, currency: 'CNY', reference };
    const proposed = await agent.proposePayment({ body, idempotencyKey: id });
    if (proposed.status === 'needs_confirmation') askUser(proposed);
    // The user's answer can come after the task is over.
    const { status, reasons } = await orchestrator.waitForPayment(proposed.id);
    return { status, reasons };
  } catch (error) {
    if (error instanceof WaitTimeoutError) return UNDECIDED;
    if (error instanceof InvalidRequestError || error instanceof ConflictError) return { error: error.message };
    // The outcome may be unknown. Told of a failure, a model would look for another way to pay.
    throw error;
  }
}

export interface Chat {
  /** Takes what the user wrote, and resolves to the model's reply. The user may write again before that comes. */
  say(words: string): Promise<string>;
  end(): Promise<void>;
}

export function openChat(options: ChatOptions): Chat {
  const { orchestrator, model, userId } = options;
  const conversation = orchestrator.conversation({ userId, agentId: 'assistant', purpose: 'shopping' });
  const messages: Message[] = [];
  let unanswered: string | undefined;
  let lastReply: Promise<unknown> = Promise.resolve();

  async function reply(words: string): Promise<string> {
    messages.push({ role: 'user', text: words });
    for (let turns = 0; turns < MAX_TURNS; turns++) {
      const turn = await model(messages, TOOLS);
      messages.push(turn);
      if (turn.calls.length === 0) return (unanswered = turn.text);
      // Each call has a result even if an error stops this reply, since a model's API refuses a history without one.
      const results = new Map(
        turn.calls.map((call) => [call, { role: 'tool' as const, callId: call.id, result: UNDECIDED }]),
      );
      messages.push(...results.values());
      for (const [call, message] of results)
        message.result =
          call.name === 'pay' ? await pay(conversation.agent, call, options) : { error: 'There is no such tool.' };
    }
    throw new Error(`The model did not finish in ${MAX_TURNS} turns.`);
  }

  return {
    async say(words) {
      // The words reach Countersign from this code, never through the model, and without waiting for the model: they
      // may take back the order that it is working on.
      const shown = unanswered;
      await conversation.record(words, { shown });
      if (unanswered === shown) unanswered = undefined;
      const next = lastReply.then(() => reply(words));
      lastReply = next.catch(() => undefined);
      return next;
    },
    end: () => conversation.end(),
  };
}
