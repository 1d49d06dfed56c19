import type { Command } from 'commander';
import type { EventLog } from '#core/event-log';
import type { ReadModels } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { dataOption, type DeploymentFlags, print, settingsFrom } from '../deployment.js';

export function addProjectionCommands(program: Command): void {
  const projections = program.command('projections').description('work with the read models');
  projections
    .command('rebuild')
    .description('empty read models and fill them again from the log; the service can stay up')
    .argument('[names...]', 'the models (default: all)')
    .addOption(dataOption())
    .action((names: string[], flags: DeploymentFlags) =>
      withReadModels(flags, (models, log) => rebuild(models, log, names)),
    );
  projections
    .command('status')
    .description('show how far each read model has got')
    .addOption(dataOption())
    .action((flags: DeploymentFlags) => withReadModels(flags, showStatus));
}

/** Read models hold nothing sealed, so this needs no master key. */
async function withReadModels(
  flags: DeploymentFlags,
  work: (models: ReadModels, log: EventLog) => Promise<void>,
): Promise<void> {
  const [{ openReadModels, startLogging }, { withStores }] = await Promise.all([
    import('#server'),
    import('#core/stores'),
  ]);
  const settings = await settingsFrom(flags);
  startLogging(settings);
  await withStores(settings, async (stores) => work((await openReadModels(stores)).models, stores.log));
}

async function rebuild(models: ReadModels, log: EventLog, names: readonly string[]): Promise<void> {
  const [{ ProjectionRunner }, { Clock }] = await Promise.all([import('#core/ledger'), import('#core/time')]);
  const known = models.projections.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Refusal(
      'invalid',
      'unknown_projection',
      `There is no read model named ${unknown}. There are: ${known.join(', ')}.`,
    );

  const chosen = models.projections.filter(({ name }) => names.length === 0 || names.includes(name));
  const startedAt = performance.now();
  await new ProjectionRunner(models, log, new Clock()).rebuild(chosen, (share) => {
    if (process.stderr.isTTY) process.stderr.write(`${Math.floor(share * 100)}%\r`);
  });
  print(
    `Rebuilt ${chosen.map(({ name }) => name).join(', ')} in ${((performance.now() - startedAt) / 1_000).toFixed(1)} s.`,
  );
}

async function showStatus(models: ReadModels, log: EventLog): Promise<void> {
  const statuses = await models.status();
  const last = await log.lastPosition();
  print(
    ...statuses.map(
      ({ name, position, rebuilding }) =>
        `${name.padEnd(16)}at ${position} of ${last}${rebuilding ? ', rebuilding' : ''}`,
    ),
  );
}
