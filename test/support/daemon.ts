import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';

const START_TIMEOUT_MS = 50_000;
const MAX_OUTPUT_CHARACTERS = 4_000;

/** A server program run as a child of this process, which can be stopped and started again. */
export class Daemon {
  private child: ChildProcess | undefined;

  /** `ready` is what the program prints once it accepts connections. */
  constructor(
    private readonly program: string,
    private readonly args: string[],
    private readonly ready: string,
    private readonly options: SpawnOptions = {},
  ) {}

  async start() {
    if (this.child) return;
    const child = (this.child = spawn(this.program, this.args, { ...this.options, stdio: ['ignore', 'pipe', 'pipe'] }));
    const abandon = () => child.kill('SIGINT');
    process.once('exit', abandon);
    const timer = setTimeout(abandon, START_TIMEOUT_MS);
    let output = '';

    await new Promise<void>((resolve, reject) => {
      const watch = (chunk: Buffer) => {
        output += chunk.toString();
        if (output.includes(this.ready)) resolve();
        output = output.slice(-MAX_OUTPUT_CHARACTERS);
      };
      child.stdout.on('data', watch);
      child.stderr.on('data', watch);
      child.once('error', (error) => (output += error.message));
      child.once('close', () => {
        this.child = undefined;
        process.off('exit', abandon);
        reject(new Error(`Could not start ${this.program}. Is it installed?\n${output}`));
      });
    }).finally(() => clearTimeout(timer));
  }

  async stop(signal: NodeJS.Signals) {
    if (!this.child) return;
    const closed = once(this.child, 'close');
    this.child.kill(signal);
    await closed;
  }
}
