import { setMaxListeners } from 'node:events';
import type { INestApplicationContext } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { ErasureList } from '#oversight/erasure';
import { Sources } from '#access/connectors';
import { EventLog } from '#core/event-log';
import { CheckedClock, Configuration, Ledger } from '#core/ledger';
import { ProjectionRunner, ReadModels } from '#core/projections';
import { Settings } from '#core/settings';
import { Jobs, LastSeenStore, LossWatch } from '#oversight/operations';
import { Providers } from '#spending/providers';
import { ServerModule } from '#server';
import { Clock } from '#core/time';
import { MasterKeys, Vault } from '#core/vault';
import { BANKS } from './bank.js';
import { Link } from './link.js';
import { LinkedLog } from './stores.js';
import type { World } from './world.js';

export const MAX_SKEW_MS = 2_000;

const SETTINGS = new Settings({});
const MASTER_KEYS = new MasterKeys(Buffer.alloc(32, 1).toString('base64'));

/** One life of one process: every registered service, job and projection, over its own link and its own clock. */
export class Instance {
  readonly link: Link;
  /** Absent until it has started, and after it has crashed. */
  app: INestApplicationContext | undefined;
  /** A time for which its own clock is far off the database's. */
  wrongClock = { byMs: 0, until: 0 };
  private readonly clock: Clock;
  private readonly stopping = new AbortController();

  constructor(
    readonly name: string,
    private readonly world: World,
  ) {
    const skewMs = world.network.between(-MAX_SKEW_MS, MAX_SKEW_MS);
    this.clock = Object.assign(new Clock(), {
      now: () => world.timeline.now + skewMs + this.clockErrorMs + world.jumpMs,
      elapsed: () => world.timeline.now,
    });
    this.link = new Link(name, world);
    // Every job listens to it.
    setMaxListeners(0, this.stopping.signal);
  }

  get clockErrorMs(): number {
    return this.world.timeline.elapsed < this.wrongClock.until ? this.wrongClock.byMs : 0;
  }

  /** Tries until it is up, as a supervisor would. */
  async start(): Promise<void> {
    while (this.link.alive && !this.app) {
      await this.boot().catch((error: unknown) => {
        this.world.failed(error);
        return this.world.timeline.sleep(1_000);
      });
    }
  }

  crash(): void {
    this.link.alive = false;
    this.app = undefined;
    this.stopping.abort();
  }

  /** The services alone, with nothing running in the background, as an operator's command has them. */
  async open(): Promise<INestApplicationContext> {
    const { world, link, clock } = this;
    const log = new LinkedLog(link, world);
    const vault = world.vault.through(link);
    // On one machine the database has no clock of its own.
    if (world.scenario !== 'clock jump') vault.time = () => Promise.resolve(world.timeline.now);
    const stores = { log, vault, sandbox: vault, readModels: world.readModels.through(link, 'read models') };
    const providers = new Providers(
      BANKS.map((name) => world.bank.through(link, name)),
      { provider: 'direct', account: 'simulated', method: 'default' },
    );
    const lastSeen = world.disks.lastSeenOf(this.name.charAt(0), link);
    const server = await ServerModule.over(stores, SETTINGS, { clock, masterKeys: MASTER_KEYS });
    // Without a logger, the builder would put its own in place of the one that watches for errors.
    const builder = Test.createTestingModule({ imports: [server] }).setLogger(world.logger);
    builder.overrideProvider(Providers).useValue(providers).overrideProvider(LastSeenStore).useValue(lastSeen);
    const app = await (await builder.compile()).init();
    world.disks.mount(app.get(ErasureList), link);
    world.mutant?.inInstance?.(app, world);
    return app;
  }

  private async boot(): Promise<void> {
    const app = await this.open();
    if (!this.link.alive) return;
    this.app = app;
    this.watch(app.get(Ledger));
    this.delay(app.get(Sources));
    this.world.note('started', this.name);
    for (const duty of [CheckedClock, Configuration, Vault, LossWatch, Jobs])
      void app.get<{ run(signal: AbortSignal): Promise<void> }>(duty).run(this.stopping.signal);
    void this.project(new ProjectionRunner(app.get(ReadModels), app.get(EventLog), app.get(Clock)));
  }

  /** A fetch takes long enough for a revocation to land in the middle of it. */
  private delay({ all }: Sources): void {
    const { timeline, network } = this.world;
    for (const source of all) {
      const fetch = source.fetch.bind(source);
      source.fetch = (query) => timeline.sleep(network.pick([1, 20, 300])).then(() => fetch(query));
    }
  }

  /** Steps at the seed's pace rather than the runner's own, so that read models lag. */
  private async project(runner: ProjectionRunner): Promise<void> {
    const { timeline, network, risks } = this.world;
    while (this.link.alive) {
      if (this.world.calm || timeline.elapsed >= this.world.projectionsPausedUntil)
        await runner.step().catch((error: unknown) => this.world.failed(error));
      await timeline.sleep(network.between(100, this.world.calm ? 700 : risks.lagMs));
    }
  }

  private watch(ledger: Ledger): void {
    const transact = ledger.transact.bind(ledger);
    ledger.transact = (command, answer) => {
      // As when many other users have been served since. A seed's own few never fill the warm set.
      if (this.world.network.chance(this.world.risks.cooling)) while (ledger['warm'].pop());
      return transact(command, answer);
    };
    this.watchLookUps(ledger['loader']);
  }

  private watchLookUps(loader: Ledger['loader']): void {
    const { reached } = this.world;
    const [lookUp, readGap] = [loader['lookUp'].bind(loader), loader['readGap'].bind(loader)];
    loader['lookUp'] = async (queries) => {
      const found = await lookUp(queries);
      if (found.some(({ revisions }) => revisions.length > 0)) reached.add('key found in the index');
      return found;
    };
    loader['readGap'] = (state, indexedTo, collect) =>
      readGap(state, indexedTo, (commit) => {
        reached.add(indexedTo > 0 ? 'gap read behind the index' : 'gap read with no index');
        collect(commit);
      });
  }
}
