import { Outage } from '#core/database';
import type { World } from './world.js';

export const SERVICES = ['log', 'configuration', 'read models', 'provider'] as const;
export type Service = (typeof SERVICES)[number];

const LATEST_MS = 4_000;
const FATES = ['lost', 'answer lost', 'lands late', 'slow'] as const;

/** One process's connection to everything outside it. A crash, a stall and an outage are all things that happen to it. */
export class Link {
  alive = true;
  stalledUntil = 0;
  readonly downUntil = new Map<Service, number>();

  constructor(
    readonly name: string,
    private readonly world: World,
  ) {}

  assertUp(service?: Service): void {
    const { timeline, calm } = this.world;
    if (!this.alive) throw new Outage(`${this.name} has crashed`);
    if (service && !calm && timeline.elapsed < (this.downUntil.get(service) ?? 0))
      throw new Outage(`${this.name} cannot reach the ${service}`);
  }

  /** A call there and back, which goes wrong with the given chance. What has been sent arrives even if the sender dies. */
  async call<Result>(service: Service, risk: number, what: string, work: () => Promise<Result>): Promise<Result> {
    const { timeline, network, calm } = this.world;
    if (timeline.elapsed < this.stalledUntil) await timeline.sleep(this.stalledUntil - timeline.elapsed);
    this.assertUp(service);
    const fate = !calm && network.chance(risk) ? network.pick(FATES) : undefined;
    if (fate) this.world.note(`${what}: ${fate}`, this.name);
    if (fate) this.world.lateUntil = timeline.elapsed + LATEST_MS + 100;
    const travel = (): number => network.between(1, fate === 'slow' ? 3_000 : 8);

    await timeline.sleep(travel());
    const land = (): void => void work().catch((error: unknown) => this.world.failed(error));
    if (fate === 'lands late') timeline.after(network.between(50, LATEST_MS), land);
    if (fate === 'lost' || fate === 'lands late') throw new Outage(`The ${service} timed out`);
    const result = await work();
    await timeline.sleep(travel());
    if (timeline.elapsed < this.stalledUntil) await timeline.sleep(this.stalledUntil - timeline.elapsed);
    this.assertUp();
    if (fate === 'answer lost') throw new Outage(`The ${service} timed out`);
    return result;
  }
}
