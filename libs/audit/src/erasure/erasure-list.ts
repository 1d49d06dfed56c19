import { createReadStream, existsSync } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { Refusal } from '#refusal';
import { toIso } from '#time';

const LINE = /^([0-9a-f]{24})\s+([0-9a-f]{24})\s+(\S+)$/;

export interface Listed {
  readonly userKey: string;
  readonly at: number;
}

/**
 * Who has been erased, one to a line: the deployment's id, the user's pseudonym and the time. It names nobody, is only
 * ever added to, and is kept apart from backups, so that it knows of the erasures that they do not.
 */
export class ErasureList {
  constructor(
    private readonly deploymentId: string,
    readonly file: string,
    /** Whether every process of the deployment writes to this one file. */
    readonly isShared: boolean,
  ) {}

  lineOf({ userKey, at }: Listed): string {
    return `${this.deploymentId} ${userKey} ${toIso(at)}\n`;
  }

  /** Synced before it resolves. It makes the file even with nothing to add, since an empty list says something too. */
  async add(erased: readonly Listed[]): Promise<void> {
    await this.append(erased).catch((cause: unknown) => {
      throw new Error(`Could not write the erasure list ${this.file}. ERASURE_LIST can name another place.`, { cause });
    });
  }

  private async append(erased: readonly Listed[]): Promise<void> {
    await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
    const file = await open(this.file, 'a+', 0o600);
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
    const folder = await open(dirname(this.file));
    await folder.sync().finally(() => folder.close());
  }

  /** Adds those that the file lacks. */
  async complete(erased: AsyncIterable<Listed>): Promise<void> {
    const listed = await this.current();
    const missing: Listed[] = [];
    for await (const each of erased) if (!listed.has(each.userKey)) missing.push(each);
    await this.add(missing);
  }

  async current(): Promise<Map<string, Listed>> {
    return existsSync(this.file) ? this.read(this.file) : new Map();
  }

  /** By pseudonym. One bad line refuses the whole list, because skipping it could bring a user back. */
  async read(file: string): Promise<Map<string, Listed>> {
    const listed = new Map<string, Listed>();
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
