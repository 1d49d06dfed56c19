import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';

const schema = z.object({
  commit: z.object({ stream: z.string(), revision: z.int(), hash: z.string(), position: z.int(), seenAt: z.int() }),
  vaultChanges: z.int(),
  vaultSeenAt: z.int(),
});

/** How far the log and the vault had got. */
export type LastSeen = z.output<typeof schema>;

/** This is kept outside the databases, so that a process which restarts during a failover still notices what it lost. */
export abstract class LastSeenStore {
  abstract read(): LastSeen | undefined;
  abstract write(seen: LastSeen): Promise<void>;
}

/** The file is not synced, since an older or missing one only makes the process know less. */
export class LastSeenFile extends LastSeenStore {
  constructor(private readonly file: string) {
    super();
  }

  read(): LastSeen | undefined {
    try {
      return schema.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {
      return undefined;
    }
  }

  async write(seen: LastSeen): Promise<void> {
    const draft = `${this.file}.${randomUUID()}.part`;
    try {
      await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
      await writeFile(draft, JSON.stringify(seen), { mode: 0o600 });
      await rename(draft, this.file);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }
}
