import { Injectable, Logger } from '@nestjs/common';
import { keepPolling, SECOND_MS } from '#core/time';
import { Vault } from '#core/vault';
import { ErasureList, type ErasedUser } from './erasure-list.js';

/**
 * Compares the erasure list with the vault. A list that knows more shows that a restore has brought users back. A list that
 * this process alone writes is given every other process's erasures too, so that any copy that survives is whole.
 */
@Injectable()
export class ErasureListKeeper {
  private readonly logger = new Logger(ErasureListKeeper.name);
  private followedTo: number | undefined;

  constructor(
    private readonly vault: Vault,
    private readonly list: ErasureList,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    const report = (error: unknown): void =>
      this.logger.error(`Could not keep the erasure list ${this.list.file}`, error);
    if (this.list.isShared) await Promise.all([this.compare(), this.list.updateCopies()]).catch(report);
    else await keepPolling(() => this.compare(), SECOND_MS, signal, report);
  }

  /** Reads the tombstones from the start again, since a vault that has gone back in time reuses its sequence numbers. */
  startOver(): void {
    this.followedTo = 0;
  }

  private async compare(): Promise<void> {
    // The file first: a key is destroyed before its line is written, so an erasure under way raises no alarm.
    const listed = this.followedTo === undefined ? await this.list.current() : new Map<string, ErasedUser>();
    const unlisted: ErasedUser[] = [];
    const { followedTo } = this;
    let last = followedTo ?? 0;
    for await (const { subject, at, sequence } of this.vault.tombstones(last)) {
      if (!listed.delete(subject)) unlisted.push({ userKey: subject, at });
      last = sequence;
    }
    if (unlisted.length > 0 && !this.list.isShared) await this.list.add(unlisted);
    if (this.followedTo === followedTo) this.followedTo = last;
    // The list is not applied automatically, because a drill on a copy of this deployment could have written the line.
    if (listed.size > 0)
      this.logger.error(
        `Users on the erasure list who are not erased here: ${listed.size}. If the database was restored, run ` +
          `\`countersign pause --restored-from TIME --erasures ${this.list.file}\`.`,
      );
  }
}
