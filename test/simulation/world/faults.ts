import { ReadModels } from '#core/projections';
import { DAY_MS, HOUR_MS, MINUTE_MS, periodAt, toIso } from '#core/time';
import type { Instance } from './instance.js';
import { SERVICES } from './link.js';
import type { World } from './world.js';

export const ZONES = ['Asia/Shanghai', 'America/New_York', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Asia/Kathmandu'];

function crash(world: World, victim: Instance): void {
  world.note('crash', victim.name);
  victim.crash();
  const successor = world.replace(victim);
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

function setClockWrong(world: World, victim: Instance): void {
  const { network, timeline } = world;
  if (victim.clockErrorMs !== 0) return;
  const byMs = network.pick([MINUTE_MS, 8 * HOUR_MS, DAY_MS, 400 * DAY_MS]) * network.pick([1, 1, -1]);
  const ms = network.between(500, 4_000);
  world.note(byMs > 0 ? 'clock ahead' : 'clock behind', victim.name, `by ${Math.abs(byMs)} ms for ${ms} ms`);
  victim.wrongClock = { byMs, until: timeline.elapsed + ms };
}

export function injectFault(world: World): void {
  const fault = world.network.weighted<(world: World, victim: Instance) => void>([
    [2, crash],
    [2, stall],
    [3, outage],
    [1, pauseProjections],
    [2, rebuild],
    [5, leap],
    [world.scenario === 'out of step' ? 12 : 0, setClockWrong],
  ]);
  fault(world, world.network.pick(world.instances));
}
