import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { Job, JobResult } from '#core/jobs';
import { systemOrigin } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { userKeysOf } from '#oversight/trail';
import { ProceedWithErasure } from './commands/erasure.js';
import { Erasures } from './queries/erasures.js';
import type { ErasureTables } from './read-models/erasures.js';

const SWEEP_EVERY_MS = 2_000;

/** Carries out deferred erasures once nothing stands in their way, and finishes those that a crash cut short. */
@Injectable()
export class ErasureJob implements Job {
  readonly name = 'erasure';
  readonly everyMs = SWEEP_EVERY_MS;
  readonly callsProvider = false;

  constructor(
    private readonly erasures: Erasures,
    private readonly commands: CommandBus,
    private readonly models: ReadModels,
  ) {}

  async *due(): AsyncGenerator<string> {
    const erasures = this.models.db.tables<ErasureTables>().selectFrom('erasures').select('user_key');
    // A hold can last for years, so users under one are left out by the query.
    const unheld = erasures.where('user_key', 'not in', (eb) =>
      eb.selectFrom('legal_holds').select('legal_holds.user_key').where('released_at', 'is', null),
    );
    for (const query of [erasures.where('status', '=', 'erasing'), unheld.where('status', '=', 'deferred')]) {
      for await (const userKey of userKeysOf(query))
        if ((await this.erasures.status(userKey)).reasons.length === 0) yield userKey;
    }
  }

  async run(userKey: string): Promise<JobResult> {
    const { status } = await this.commands.execute(new ProceedWithErasure({ userKey }, systemOrigin(this.name)));
    return status === 'erasing' ? 'later' : 'done';
  }
}
