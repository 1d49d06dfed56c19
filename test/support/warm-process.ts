// Runs the built executable again and again, one command at a time, so that its modules are loaded only once.
import { pathToFileURL } from 'node:url';
import type { Invocation } from './processes.js';

const [, , main, endOfRun] = process.argv as [string, string, string, string];
/** The deadline of a shutdown is such a timer. It does not keep a process alive, but it would end a later run. */
const LONG_TIMER_MS = 20_000;

const longTimers: NodeJS.Timeout[] = [];
globalThis.setTimeout = new Proxy(setTimeout, {
  apply(original, _this, parameters: Parameters<typeof setTimeout>) {
    const timer = original(...parameters);
    if ((parameters[1] ?? 0) >= LONG_TIMER_MS) longTimers.push(timer);
    return timer;
  },
});

let runs = 0;

function start({ args, env }: Pick<Invocation, 'args' | 'env'>) {
  Object.assign(process.env, env);
  process.argv = [process.execPath, ...args];
  // A run ends when a process of its own would: once nothing is left for it to do.
  process.once('beforeExit', finish).channel?.unref();
  // A new address evaluates the entry module again, and none of the modules that it imports.
  void import(`${pathToFileURL(main).href}?run=${++runs}`);
}

function finish() {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  for (const timer of longTimers.splice(0)) clearTimeout(timer);
  for (const event of ['SIGINT', 'SIGTERM', 'uncaughtException']) process.removeAllListeners(event);
  process.stdout.removeAllListeners('error').write(endOfRun);
  process.stderr.write(endOfRun);
  process.channel?.ref();
  process.send?.(Number(process.exitCode ?? 0));
  process.exitCode = undefined;
}

process.on('message', start).on('disconnect', () => process.exit(1));
