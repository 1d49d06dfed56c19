import type { EventLog } from '#core/event-log';
import { ProjectionRunner, type ReadModels } from '#core/projections';
import { Refusal } from '#core/refusal';
import { withStores } from '#core/stores';
import { Clock } from '#core/time';
import { startLogging } from '#oversight/operations';
import { openReadModels } from '#server';
import { type DeploymentFlags, print, settingsFrom } from '../deployment.js';

export function rebuild(names: string[], flags: DeploymentFlags): Promise<void> {
  return withReadModels(flags, (models, log) => rebuildChosen(models, log, names));
}

export function status(flags: DeploymentFlags): Promise<void> {
  return withReadModels(flags, showStatus);
}

/** Read models hold nothing sealed, so this needs no master key. */
async function withReadModels(
  flags: DeploymentFlags,
  work: (models: ReadModels, log: EventLog) => Promise<void>,
): Promise<void> {
  const settings = await settingsFrom(flags);
  startLogging(settings);
  await withStores(settings, async (stores) => work((await openReadModels(stores)).models, stores.log));
}

async function rebuildChosen(models: ReadModels, log: EventLog, names: readonly string[]): Promise<void> {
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
