import { createReadStream, existsSync } from 'node:fs';
import { appendFile, mkdir, open, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { Logger } from '@nestjs/common';
import { Refusal } from '#core/refusal';
import { toIso } from '#core/time';
import { Vault } from '#core/vault';

const LINE = /^([0-9a-f]{24})\s+([0-9a-f]{24})\s+(\S+)$/;

export interface ErasedUser {
  readonly userKey: string;
  readonly at: number;
}

/** The users whose keys the vault has destroyed. */
export async function* erasedUsers(vault: Vault): AsyncGenerator<ErasedUser> {
  for await (const { subject, at } of vault.tombstones()) yield { userKey: subject, at };
}

/**
 * Who has been erased, one to a line: the deployment's id, the user's pseudonym and the time. It names nobody, is only
 * ever added to, and is kept apart from backups, so that it knows of the erasures that they do not.
 */
export class ErasureList {
  private readonly logger = new Logger(ErasureList.name);
  /** The copies that are known to be up to date, and so need only each new line. */
  private readonly wholeCopies = new Set<string>();

  constructor(
    private readonly deploymentId: string,
    readonly file: string,
    /** Whether every process of the deployment writes to this one file. */
    readonly isShared: boolean,
  ) {}

  lineOf({ userKey, at }: ErasedUser): string {
    return `${this.deploymentId} ${userKey} ${toIso(at)}\n`;
  }

  /** Appends and syncs. It makes the file even with nothing to add, since an empty list shows that nobody was erased. */
  async add(erased: readonly ErasedUser[]): Promise<void> {
    try {
      await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
      await this.append(this.file, erased);
    } catch (cause) {
      throw new Error(`Could not write the erasure list ${this.file}. ERASURE_LIST can name another place.`, { cause });
    }
    await this.updateCopies(erased);
  }

  /** From now on, every process of the deployment also writes each erasure to this file, which is on another disk. */
  async keepCopy(copy: string): Promise<void> {
    await this.append(copy, []);
    if (!(await this.copies()).includes(copy))
      await appendFile(this.copiesFile, `${copy}\n`, { mode: 0o600, flush: true });
    await this.updateCopies();
  }

  /** A copy whose folder is gone, as after its backups were deleted, is passed over, and catches up if it returns. */
  async updateCopies(added: readonly ErasedUser[] = []): Promise<void> {
    for (const copy of await this.copies()) {
      const isWhole = this.wholeCopies.delete(copy) && existsSync(copy);
      if (!existsSync(dirname(copy))) {
        this.logger.warn(`The folder of ${copy} is gone, so that copy of the erasure list is out of date`);
        continue;
      }
      try {
        await this.append(copy, isWhole ? added : await this.lackedBy(copy));
      } catch (cause) {
        throw new Error(`Could not write ${copy}, which ${this.copiesFile} names as a copy of the erasure list.`, {
          cause,
        });
      }
      this.wholeCopies.add(copy);
    }
  }

  private get copiesFile(): string {
    return `${this.file}.copies`;
  }

  private async copies(): Promise<string[]> {
    return existsSync(this.copiesFile) ? (await readFile(this.copiesFile, 'utf8')).split(/\r?\n/).filter(Boolean) : [];
  }

  private async lackedBy(copy: string): Promise<ErasedUser[]> {
    const copied = await this.current(copy);
    return [...(await this.current()).values()].filter(({ userKey }) => !copied.has(userKey));
  }

  private async append(path: string, erased: readonly ErasedUser[]): Promise<void> {
    const file = await open(path, 'a+', 0o600);
    try {
      const { size } = await file.stat();
      // An editor may have saved it without a last newline.
      const { buffer } = await file.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1));
      await file.appendFile(
        (buffer.toString() === '\n' ? '' : '\n') + erased.map((each) => this.lineOf(each)).join(''),
      );
      await file.sync();
    } finally {
      await file.close();
    }
    const folder = await open(dirname(path));
    await folder.sync().finally(() => folder.close());
  }

  /** Makes the file if there is none, and adds the erasures that it lacks. */
  async complete(erased: AsyncIterable<ErasedUser>): Promise<void> {
    const listed = await this.current();
    const missing: ErasedUser[] = [];
    for await (const each of erased) if (!listed.has(each.userKey)) missing.push(each);
    await this.add(missing);
  }

  async current(file: string = this.file): Promise<Map<string, ErasedUser>> {
    return existsSync(file) ? this.read(file) : new Map();
  }

  /** Reads a list, by pseudonym. One bad line refuses the whole list, because skipping it could bring a user back. */
  async read(file: string): Promise<Map<string, ErasedUser>> {
    const listed = new Map<string, ErasedUser>();
    let number = 0;
    const invalid = (fault: string): Refusal =>
      new Refusal('invalid', 'erasure_list_invalid', `Line ${number} of ${file} ${fault}.`);
    for await (const text of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
      number++;
      if (text.trim() === '') continue;
      const [, deploymentId, userKey = '', time = ''] = LINE.exec(text.trim()) ?? [];
      const at = Date.parse(time);
      if (Number.isNaN(at)) throw invalid("is not a deployment's id, a pseudonym and a time, in UTF-8");
      if (deploymentId !== this.deploymentId) throw invalid('is from another deployment');
      listed.set(userKey, { userKey, at });
    }
    return listed;
  }
}
