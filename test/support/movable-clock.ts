import { renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchFolder } from './scratch.js';
import { eventually, type Service } from './service.js';

/** The environment of a process whose clock reads this much later than the real one. */
export function shiftedBy(ms: number): Record<string, string> {
  return {
    NODE_OPTIONS: `--import=${pathToFileURL(resolve('dist/test/fixtures/shifted-clock.js')).href}`,
    CLOCK_OFFSET_MS: String(ms),
  };
}

/** The clock of the processes that are given `env`. The machine's own is never touched. */
export class MovableClock {
  private readonly folder = scratchFolder();
  private readonly file = join(this.folder.path, 'offset');
  readonly env = { ...shiftedBy(0), CLOCK_OFFSET_FILE: this.file };

  constructor() {
    this.set(0);
  }

  set(offsetMs: number) {
    writeFileSync(`${this.file}.next`, String(offsetMs));
    renameSync(`${this.file}.next`, this.file);
  }

  /** Also waits until the service has read its configuration by the new time. */
  async move(service: Service, offsetMs: number) {
    this.set(offsetMs);
    await eventually(() => service.call(service.keys.admin, 'GET /v1/policy/payments'));
  }

  remove() {
    this.folder.remove();
  }
}
