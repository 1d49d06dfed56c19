import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { Page } from '#core/database';
import type { KeyRole } from '#context/identity';
import { pause } from '#core/time';
import { type Launch, type ServiceProcess, spawnNode, spawnService } from './processes.js';
import { scratchFolder } from './scratch.js';

export const CLI = resolve('bin/countersign.js');

const STOP_WITHIN_MS = 1_000;

export interface Problem {
  code: string;
  detail: string;
}

export interface Reply<Body> {
  status: number;
  headers: Headers;
  body: Body & Partial<Problem>;
}

export interface RequestOptions {
  /** The Idempotency-Key: a fresh one by default, and none for null. */
  key?: string | null;
  headers?: Record<string, string>;
}

/** Only what a test names, so that a developer's own settings can never point it at a real store. */
function environmentWith(env: Record<string, string>) {
  return { PATH: process.env.PATH, LOG_LEVEL: 'warn', ...env };
}

/** Jest's environment provides it. The benchmarks and the suites that need servers have none. */
const { runWarm } = globalThis as { runWarm?: Launch };

/** The `env` of a test that is about the executable itself, such as how it starts and exits. */
export const NEW_PROCESS = { NEW_PROCESS: 'yes' };

function launcherFor(env: Record<string, string>): Launch {
  return runWarm && !env.NEW_PROCESS ? runWarm : spawnNode;
}

/** Runs the built executable to its end. */
export async function countersign(
  args: string[],
  { env = {}, input }: { env?: Record<string, string>; input?: string | Buffer } = {},
) {
  const output = { stdout: '', stderr: '' };
  const invocation = {
    args: [CLI, ...args],
    env: environmentWith(env),
    onStdout: (text: string) => (output.stdout += text),
    onStderr: (text: string) => (output.stderr += text),
  };
  // A process can read its standard input only once.
  const { exited } = input === undefined ? launcherFor(env)(invocation) : spawnNode(invocation, input);
  return { code: (await exited) ?? 1, ...output };
}

/** The built service, reached over HTTP. */
export class Service {
  url = '';
  /** All that it has written to standard error. */
  log = '';
  process: ServiceProcess | undefined;

  constructor(
    readonly data: string,
    readonly keys: Record<KeyRole, string>,
    readonly env: Record<string, string> = {},
    private readonly removeData: () => void = () => undefined,
  ) {}

  /** A new deployment, started with `serve` and these flags. */
  static async create({ env = {}, flags = [] }: { env?: Record<string, string>; flags?: string[] } = {}) {
    const folder = scratchFolder();
    const data = join(folder.path, 'data');
    const { code, stdout, stderr } = await countersign(['init', '--data', data, '--json'], { env });
    if (code !== 0) throw new Error(`init failed: ${stderr}`);
    return new Service(data, (JSON.parse(stdout) as Pick<Service, 'keys'>).keys, env, folder.remove).start(flags);
  }

  async start(flags: string[] = [], command = 'serve') {
    const args = [CLI, command, '--data', this.data, '--port', '0', ...flags];
    const onLog = (text: string) => (this.log += text);
    this.process = await spawnService(args, environmentWith(this.env), onLog, launcherFor(this.env)).catch(
      (error: unknown) => {
        throw new Error(`${String(error)}\n${this.log}`);
      },
    );
    this.url = this.process.url;
    return this;
  }

  async stop(signal?: NodeJS.Signals) {
    return this.process?.stop(signal);
  }

  /** A service that stops when it is asked leaves its process warm for the next. */
  async destroy() {
    const deadline = setTimeout(() => void this.stop('SIGKILL'), STOP_WITHIN_MS);
    await this.stop();
    clearTimeout(deadline);
    this.removeData();
  }

  /** Runs a command of the executable on this deployment. */
  cli(...args: string[]) {
    return countersign([...args, '--data', this.data], { env: this.env });
  }

  /** `route` is a method and a path. A string body is sent as it is. */
  async request<Body = object>(
    token: string | undefined,
    route: string,
    body?: unknown,
    options: RequestOptions = {},
  ): Promise<Reply<Body>> {
    const [method, path] = route.split(' ');
    const { key = randomUUID() } = options;
    const response = await fetch(this.url + path!, {
      method,
      body: typeof body === 'string' ? body : JSON.stringify(body),
      headers: {
        ...(token !== undefined && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(key !== null && { 'idempotency-key': key }),
        ...options.headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json') && text !== '';
    return {
      status: response.status,
      headers: response.headers,
      body: (isJson ? JSON.parse(text) : text) as Reply<Body>['body'],
    };
  }

  /** As `request`, for a call that has to succeed. */
  async call<Body = object>(
    token: string | undefined,
    route: string,
    body?: unknown,
    options?: RequestOptions,
  ): Promise<Body> {
    const reply = await this.request<Body>(token, route, body, options);
    if (reply.status >= 300)
      throw new Error(`${route} answered ${reply.status} ${JSON.stringify(reply.body)}\n${this.log}`);
    return reply.body;
  }

  /** Every item of a list, page after page. */
  async all<Item>(token: string, path: string) {
    const items: Item[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const more: string = cursor && `${path.includes('?') ? '&' : '?'}cursor=${cursor}`;
      const page = await this.call<Page<Item>>(token, `GET ${path}${more}`);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }
}

/** Tries again until `check` stops throwing. */
export async function eventually<Result>(check: () => Result | Promise<Result>, withinMs = 30_000): Promise<Result> {
  for (const deadline = Date.now() + withinMs; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(100);
  }
}

export function times<Result>(count: number, run: (index: number) => Promise<Result>) {
  return Promise.all(Array.from({ length: count }, (_, index) => run(index)));
}
