import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import type { Invocation, Run } from './processes.js';

const PROGRAM = resolve('dist/test/support/warm-process.js');
const MAIN = resolve('dist/apps/cli/bundle/main.js');
/** What a warm process writes to both its outputs after each run. */
const END_OF_RUN = '\u001eend of run\u001e';

/** None of them is ever replaced by a test, though their methods may be. */
const BUILT_INS = `Array, BigInt, Boolean, Buffer, Date, Error, Intl, JSON, Map, Math, Number, Object, Promise, Reflect,
  RegExp, Set, String, Symbol, Uint8Array, WeakMap, WeakSet`;

/** By NODE_OPTIONS, which Node reads only as it starts. The last to have finished is used first. */
const pools = new Map<string | undefined, ChildProcess[]>();

/** Jest loads this once for each worker, outside the sandbox in which each file of tests runs. */
export default class Environment extends TestEnvironment {
  override async setup() {
    await super.setup();
    // The sandbox finds each global through a proxy, which makes busy code several times slower. A binding is found at once.
    runInContext(`let { ${BUILT_INS} } = globalThis;`, this.context!);
    if (this.global.WARM_PROCESSES) this.global.runWarm = runWarm;
  }
}

/**
 * Runs the executable in a process that has run it before, if one is free. Its signals, outputs, files and ports are as
 * real as those of a new process. If it is killed, or calls `process.exit`, the next run gets another.
 */
function runWarm({ args, env, onStdout, onStderr }: Invocation): Run {
  const { NODE_OPTIONS } = env;
  const idle = pools.get(NODE_OPTIONS) ?? [];
  pools.set(NODE_OPTIONS, idle);
  const child = idle.pop() ?? startProcess(env, idle);
  let running = true;
  keepAlive(child, true);
  const exited = new Promise<number | null>((done) => {
    const end = (code: number | null) => {
      running = false;
      done(code);
    };
    child.once('close', end);
    void Promise.all([
      new Promise<number>((answered) => child.once('message', answered)),
      readRun(child.stdout!, onStdout),
      readRun(child.stderr!, onStderr),
    ]).then(([code]) => {
      keepAlive(child.off('close', end), false);
      idle.push(child);
      end(code);
    });
  });
  child.send({ args, env });
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    if (running) child.kill(signal);
    return exited;
  };
  return { pid: child.pid!, exited, stop };
}

function startProcess(env: NodeJS.ProcessEnv, idle: ChildProcess[]) {
  const child = fork(PROGRAM, [MAIN, END_OF_RUN], { env, execArgv: [], stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  child.stdout!.setEncoding('utf8');
  child.stderr!.setEncoding('utf8');
  return child.once('exit', () => {
    if (idle.includes(child)) idle.splice(idle.indexOf(child), 1);
  });
}

/** An idle process must not keep Jest from exiting. It ends by itself when Jest has gone. */
function keepAlive(child: ChildProcess, alive: boolean) {
  for (const handle of [child, child.channel, child.stdout as Socket, child.stderr as Socket])
    handle?.[alive ? 'ref' : 'unref']();
}

function readRun(output: Readable, onText: (text: string) => void) {
  return new Promise<void>((done) => {
    let held = '';
    output.on('data', function read(chunk: string) {
      const text = held + chunk;
      const ended = text.endsWith(END_OF_RUN);
      // A chunk can end in the middle of the mark.
      const from = ended ? text.length - END_OF_RUN.length : text.lastIndexOf(END_OF_RUN.charAt(0));
      held = from >= 0 && END_OF_RUN.startsWith(text.slice(from)) ? text.slice(from) : '';
      onText(text.slice(0, text.length - held.length));
      if (!ended) return;
      output.off('data', read);
      done();
    });
  });
}
