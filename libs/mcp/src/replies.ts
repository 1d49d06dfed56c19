import { ApiError, ConnectionError } from '#client';
import { formatMoney } from '#core/money';

export const ACTIONS = ['done', 'ask_user', 'wait', 'continue', 'retry', 'correct', 'stop'] as const;

/** What the model should do now: `action` for code around it, and `instruction` for itself. */
export interface NextStep {
  readonly action: (typeof ACTIONS)[number];
  readonly instruction: string;
}

/** A page on which the user has to answer. */
interface ApprovalPage {
  readonly id: string;
  readonly url: string;
  /** The message for the user. It holds nothing that the model wrote. */
  readonly message: string;
}

export interface ToolReply {
  readonly result: { readonly status: string; readonly next: NextStep; readonly [field: string]: unknown };
  /** Somebody else has yet to answer: the user, staff or the provider. */
  readonly isOpen?: boolean;
  readonly page?: ApprovalPage;
  /** An earlier call did the work. This is the result for a model that made both calls itself. */
  readonly repeated?: ToolReply['result'];
}

export function next(action: NextStep['action'], instruction: string): NextStep {
  return { action, instruction };
}

export function askUser(what: string): NextStep {
  return next(
    'ask_user',
    `Only the user can ${what}, on the page at approvalUrl. Give them the link, and do not open it yourself or ask for a PIN or code. A yes in the chat does not count. Then call wait_for_answer with the id.`,
  );
}

const RETRY = next(
  'retry',
  'It is not known whether this took effect. Wait a few seconds, and call again with exactly the same arguments, which can never do it twice. Do not do it another way.',
);

/** The service looks at the token first, so its refusal says nothing of what an earlier call did. */
const TOKEN_ENDED = next(
  'stop',
  'Your task or its token has ended, and you cannot renew it. What you proposed earlier still stands, and may have been paid. Tell the user that you cannot follow it, not that it failed.',
);

const BY_CODE: Readonly<Record<string, NextStep | undefined>> = {
  idempotency_key_reused: next(
    'stop',
    'You have already asked for this in other words, and that request stands. Do not ask again.',
  ),
  reference_conflict: next(
    'stop',
    'This order already has a payment. Do not pay it under another number. Tell the user.',
  ),
  payment_already_charged: next('stop', 'It has already been paid. Do not pay again. Tell the user.'),
  rate_limited: next('retry', 'You are calling too often. Wait a few seconds before you call again.'),
  service_paused: next('stop', 'Tell the user that the service is paused. The same call can be made again later.'),
};

function afterRefusal({ code, status }: ApiError): NextStep {
  const known = BY_CODE[code];
  if (known) return known;
  if (status === 429 || status >= 500) return RETRY;
  if (status === 401) return TOKEN_ENDED;
  if (status === 403) return next('stop', 'You may not do this. Do not look for another way. Tell the user.');
  if (status === 409) return next('stop', 'It cannot be done as things stand. Tell the user why.');
  return next(
    'correct',
    'Nothing was done. Correct the arguments as the message says. Never guess an id or an amount.',
  );
}

/** Turns a refusal or a lost connection into a result for the model. Undefined for any other error, which is a bug. */
export function failureOf(error: unknown, currency?: string): ToolReply['result'] | undefined {
  if (error instanceof ConnectionError)
    return { status: 'error', code: 'unreachable', message: error.message, next: RETRY };
  if (!(error instanceof ApiError)) return undefined;
  const { refundableMinor: amountMinor, paymentId } = error.problem;
  const refundable = typeof amountMinor === 'number' && currency ? formatMoney({ amountMinor, currency }) : undefined;
  const { code, message } = error;
  return { status: 'error', code, message, refundable, paymentId, next: afterRefusal(error) };
}

/** For a fault that the input schema cannot express. The model is told of it as of any other. */
export function wrongArgument(detail: string): ApiError {
  return new ApiError({ type: 'about:blank', title: 'Bad Request', status: 400, code: 'invalid_request', detail });
}
