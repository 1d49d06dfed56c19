import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export interface ServiceProcess {
  readonly url: string;
  readonly pid: number;
  /** Resolves with the exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts a Node program that prints `Listening on URL` when it is ready, as `countersign serve` does. */
export async function spawnService(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  onLog: (text: string) => void,
): Promise<ServiceProcess> {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'close').then(([code]) => code as number | null);
  const killChild = (): boolean => child.kill('SIGKILL');
  process.once('exit', killChild);
  void exited.then(() => process.off('exit', killChild));
  child.stderr.setEncoding('utf8').on('data', onLog);

  const listening = new Promise<string>((resolve) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (line.startsWith('Listening on ')) resolve(line.slice('Listening on '.length));
    });
  });
  const url = await Promise.race([listening, exited]);
  if (typeof url !== 'string' || child.pid === undefined)
    throw new Error(`The service exited with code ${String(url)} before it was ready`);
  const stop = (signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> => {
    child.kill(signal);
    return exited;
  };
  return { url, pid: child.pid, exited, stop };
}
