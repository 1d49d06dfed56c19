import { spawn } from 'node:child_process';
import { once } from 'node:events';

const LISTENING = /^Listening on (.+)\n/m;

export interface Invocation {
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly onStdout: (text: string) => void;
  readonly onStderr: (text: string) => void;
}

export interface Run {
  readonly pid: number;
  /** Resolves with the exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export type Launch = (invocation: Invocation) => Run;

/** Runs Node with these arguments in a new process, which does not outlive this one. */
export function spawnNode({ args, env, onStdout, onStderr }: Invocation, input: string | Buffer = ''): Run {
  const child = spawn(process.execPath, args, { env });
  const killChild = () => child.kill('SIGKILL');
  process.once('exit', killChild);
  const exited = once(child, 'close').then(([code]) => {
    process.off('exit', killChild);
    return code as number | null;
  });
  child.stdout.setEncoding('utf8').on('data', onStdout);
  child.stderr.setEncoding('utf8').on('data', onStderr);
  child.stdin.on('error', () => undefined).end(input);
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  return { pid: child.pid!, exited, stop };
}

export interface ServiceProcess extends Run {
  readonly url: string;
}

/** Starts a program that prints `Listening on URL` when it is ready, as `countersign serve` does. */
export async function spawnService(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  onLog: (text: string) => void,
  launch: Launch = spawnNode,
): Promise<ServiceProcess> {
  let stdout = '';
  let onListening: (url: string) => void;
  const listening = new Promise<string>((resolve) => (onListening = resolve));
  const onStdout = (text: string) => {
    const url = LISTENING.exec((stdout += text))?.[1];
    if (url !== undefined) onListening(url);
  };
  const run = launch({ args, env, onStdout, onStderr: onLog });
  const url = await Promise.race([listening, run.exited]);
  if (typeof url !== 'string') throw new Error(`The service exited with code ${String(url)} before it was ready`);
  return { ...run, url };
}
