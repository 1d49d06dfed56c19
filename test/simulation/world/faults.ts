import { ReadModels } from '#ledger';
import { DAY_MS, HOUR_MS, MINUTE_MS, periodAt, toIso } from '#time';
import { Instance } from './instance.js';
import { SERVICES } from './link.js';
import type { World } from './world.js';

export const ZONES = ['Asia/Shanghai', 'America/New_York', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Asia/Kathmandu'];

function crash(world: World, victim: Instance): void {
  const successor = new Instance(`${victim.name.charAt(0)}${Number(victim.name.slice(1)) + 1}`, world);
  world.note('crash', victim.name);
  victim.crash();
  world.instances[world.instances.indexOf(victim)] = successor;
  world.timeline.after(world.network.between(100, 2_000), () => void successor.start());
}

function stall(world: World, { name, link }: Instance): void {
  const ms = world.network.between(500, 7_000);
  world.note('stall', name, `${ms} ms`);
  link.stalledUntil = Math.max(link.stalledUntil, world.timeline.elapsed + ms);
}

function outage(world: World, victim: Instance): void {
  const service = world.network.pick(SERVICES);
  const ms = world.network.between(500, service === 'configuration' ? 12_000 : 4_000);
  for (const { name, link } of world.network.chance(0.3) ? world.instances : [victim]) {
    world.note(`unreachable: ${service}`, name, `${ms} ms`);
    link.downUntil.set(service, world.timeline.elapsed + ms);
  }
}

function pauseProjections(world: World): void {
  const ms = world.network.between(2_000, 12_000);
  world.note('projections paused', '', `${ms} ms`);
  world.projectionsPausedUntil = world.timeline.elapsed + ms;
}

function rebuild(world: World, { name, app }: Instance): void {
  if (!app) return;
  const models = app.get(ReadModels);
  const projection = world.network.pick([...models.projections.slice(0, 2), world.network.pick(models.projections)]);
  world.note(`rebuild: ${projection.name}`, name);
  models.reset(projection).catch((error: unknown) => world.failed(error));
}

function leap(world: World): void {
  const { timeline, network } = world;
  const untilJustBefore = (unit: 'day' | 'month'): number =>
    Math.max(0, periodAt(timeline.now, network.pick(ZONES), unit).endsAt - timeline.now - network.between(0, 3_000));
  const short = [MINUTE_MS, 11 * MINUTE_MS, 11 * MINUTE_MS, HOUR_MS];
  timeline.leap(
    network.pick([...short, DAY_MS, untilJustBefore('day'), untilJustBefore(network.pick(['day', 'month']))]),
  );
  world.note('leap', '', `to ${toIso(timeline.now)}`);
}

export function injectFault(world: World): void {
  const fault = world.network.weighted<(world: World, victim: Instance) => void>([
    [2, crash],
    [2, stall],
    [3, outage],
    [1, pauseProjections],
    [2, rebuild],
    [5, leap],
  ]);
  fault(world, world.network.pick(world.instances));
}
