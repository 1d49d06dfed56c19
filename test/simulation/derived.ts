import { isDeepStrictEqual } from 'node:util';
import { replay } from '#oversight/replay';
import { KeyIndex } from '#core/ledger';
import { ProjectionRunner, ReadModels } from '#core/projections';
import { FEATURES } from '#server';
import { Clock } from '#core/time';
import { canonical, dump, type Tables } from '../support/read-model-rows.js';
import type { Model } from './model/model.js';
import { type Check, total } from './model/records.js';
import { PIN, PRIVATE } from './workload/client.js';
import type { World } from './world/world.js';

// Checks of what the product derives from its log. Unlike the model, these run the product's own code again.

/** With every instance stopped: catches the read models up, holds them to the model, and rebuilds them. */
export async function checkReadModels(world: World, model: Model, check: Check): Promise<void> {
  const projections = [new KeyIndex(FEATURES.slices, world.log), ...FEATURES.all('projections')];
  const models = new ReadModels(world.readModels.direct, projections, world.log);
  const runner = new ProjectionRunner(models, world.log, new Clock());
  const catchUp = async (): Promise<Tables> => {
    // Past the leases of the instances.
    world.timeline.leap(60_000);
    while ((await runner.step()) > 0);
    return dump(models);
  };
  const grown = await catchUp();
  if (await models.db.tables<{ snapshots: object }>().selectFrom('snapshots').selectAll().executeTakeFirst())
    world.reached.add('snapshot');

  const shown = grown.payments?.map(({ id, status }) => `${String(id)} ${String(status)}`).sort();
  const known = model.payments.map(({ id, status }) => `${id} ${String(status.now)}`).sort();
  check(isDeepStrictEqual(shown, known), 'read models agree with the log', 'payments');
  for (const [userKey, { spent }] of model.accounts) {
    const days = grown.spending?.filter((row) => row.user_key === userKey && row.period === 'day') ?? [];
    const shownMinor = total(days.map((row) => ({ amountMinor: Number(row.amount_minor) })));
    check(shownMinor === total(spent), 'read models agree with the log', 'spending');
  }
  checkSealed(JSON.stringify(grown), check);

  for (const projection of projections) await models.reset(projection);
  const rebuilt = await catchUp();
  for (const name of Object.keys(grown))
    check(
      isDeepStrictEqual(grown[name], rebuilt[name]) ||
        isDeepStrictEqual(canonical(grown[name]), canonical(rebuilt[name])),
      'a rebuild gives the same rows',
      name,
    );
}

export function checkSealed(stored: string, check: Check): void {
  check(!stored.includes(PRIVATE) && !stored.includes(`"${PIN.pin}"`), 'personal content is sealed');
}

/**
 * Makes each decision again, from its commit and the stream before it, with no cache, snapshot or index. One that
 * went by a policy which a failover has lost cannot be, and the model holds it to the lost log's copy instead.
 */
export async function checkDecisions(
  { log }: World,
  underLostPolicy: ReadonlySet<number>,
  check: Check,
): Promise<void> {
  for (const { kind, position, detail } of (await replay(log, FEATURES, { maxFindings: Infinity })).findings)
    // Here the clock leaps by days under a command in progress. The model holds its policy to the time that really passed.
    check(
      kind === 'policy_not_in_force' || underLostPolicy.has(position ?? 0),
      'a decision can be made again',
      `@${position ?? ''} ${detail}`,
    );
}
