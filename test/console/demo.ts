import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { CLI, Service } from '../support/service.js';

export type StaffRole = 'finance' | 'auditor' | 'admin' | 'reviewer';

/** The demo, left running, as someone who has only read its output knows it. */
export async function startDemo() {
  const child = spawn(process.execPath, [CLI, 'demo', '--stay'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'close');
  const links: Record<string, string> = {};
  const keys: Record<string, string> = {};
  for await (const line of createInterface({ input: child.stdout })) {
    const [, name = '', value = ''] = /^ {3}([a-z]+) +((?:http|cs[ks]_)\S+)/.exec(line) ?? [];
    (value.startsWith('http') ? links : keys)[name] = value;
    if (line.startsWith('curl ')) break;
  }
  child.stdout.resume();
  if (!links.finance) throw new Error('The demo ended without printing its links.');
  const api = new Service('', keys);
  api.url = new URL(links.finance).origin;
  const stop = async () => {
    child.kill('SIGTERM');
    return (await exited)[0] as number | null;
  };
  return { api, links: links as Record<StaffRole | 'user' | 'approval', string>, stop };
}
