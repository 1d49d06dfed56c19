import type { Client, QueryConfig, QueryResult } from 'pg';
import { isOutage } from './outage.js';

export type ServerSettings = Readonly<Record<string, string | number>>;

/** A procedure that commits by itself cannot run inside `begin`, so behind a pooler one of its arguments makes the settings. */
export interface SelfCommittingCall extends QueryConfig {
  /** The statement, with an argument that evaluates this expression of type text. */
  readonly textWith: (settings: string) => string;
}

type Statement = QueryConfig & Partial<SelfCommittingCall>;
type Callback = (error: unknown, result?: QueryResult) => void;

const BEGIN = /^begin\b;?/;
const REFUSED_IN_A_TRANSACTION = /^vacuum\b/;

/**
 * Makes a client safe behind a pooler in transaction mode, where each transaction may get another server session. It
 * prepares no statement under a name, and makes its settings anew in each transaction. A setting left in a session would
 * reach other clients: the read models' `synchronous_commit = off` would then apply to the log.
 */
export function keepNothingInSession(client: Client, settings: ServerSettings): void {
  const send = client.query.bind(client) as (statement: string | QueryConfig) => Promise<QueryResult>;
  // A default applies only to later transactions.
  const local = Object.entries(settings).map(
    ([name, value]) => [name.replace(/^default_/, ''), client.escapeLiteral(String(value))] as const,
  );
  const begin = ['begin', ...local.map(([name, value]) => `set local ${name} = ${value}`)].join('; ');
  // The isolation level is fixed before a call's arguments are evaluated.
  const asExpression = local
    .filter(([name]) => name !== 'transaction_isolation')
    .map(([name, value]) => `set_config('${name}', ${value}, true)`)
    .join(' || ');

  async function run({ text, values, textWith }: Statement): Promise<QueryResult> {
    if (textWith) return send({ text: textWith(asExpression), values });
    if (client.getTransactionStatus() !== 'I' || REFUSED_IN_A_TRANSACTION.test(text)) return send({ text, values });
    try {
      await send(begin);
      const result = await send({ text: text.replace(BEGIN, ''), values });
      if (!BEGIN.test(text)) await send('commit');
      return result;
    } catch (error) {
      // Ending the connection rolls back too, and does not wait for a silent server.
      if (isOutage(error)) void client.end();
      else await send('rollback').catch(() => client.end());
      throw error;
    }
  }

  // The pool passes a callback, and everyone else takes the promise.
  function query(given: string | Statement, values?: unknown[], callback?: Callback): Promise<QueryResult> | undefined {
    const statement = typeof given === 'string' ? { text: given } : given;
    const running = run({ ...statement, values: values ?? statement.values });
    if (!callback) return running;
    running.then((result) => callback(undefined, result), callback);
    return undefined;
  }
  Object.assign(client, { query });
}
