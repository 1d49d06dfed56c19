import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clockAt } from '../fixtures/fixture.js';
import { scratchFolder } from './scratch.js';
import { eventually, type Service } from './service.js';

/** The clock of the processes that are given `env`. The machine's own is never touched. */
export class MovableClock {
  private readonly folder = scratchFolder();
  private readonly file = join(this.folder.path, 'offset');
  readonly env = { ...clockAt(Date.now()), CLOCK_OFFSET_FILE: this.file };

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
