import { join } from 'node:path';
import {
  type DynamicModule,
  type INestApplicationContext,
  Module,
  type OnModuleInit,
  type Provider,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import {
  checkpointEnvironment,
  CheckpointSchedule,
  CheckpointStore,
  retentionEnvironment,
  RetentionPeriods,
} from '#audit';
import { Sources } from '#connectors';
import { Deployment } from '#directory';
import { EventLog } from '#event-log';
import { StatementStore } from '#finance';
import { Links, Signer, signInEnvironment, SignInOptions } from '#identity';
import { CheckedClock, Configuration, KeyIndex, Ledger, ReadModels, Spans } from '#ledger';
import {
  LastSeenFile,
  LastSeenStore,
  LogWitness,
  ObservedLedger,
  openSpans,
  operationsEnvironment,
  OperationsOptions,
  WitnessedLedger,
} from '#operations';
import { Policies } from '#policy';
import { Providers, SandboxBooks, SandboxProvider } from '#providers';
import { LocalModel, modelEnvironment, openModel } from '#screening';
import { Clock } from '#time';
import { type MasterKeys, Vault } from '#vault';
import { Destinations, Outbox, webhooksEnvironment } from '#webhooks';
import { openClock } from './clock.js';
import { configuredProviders } from './configured-providers.js';
import { configuredSources } from './configured-sources.js';
import { migrateDurableStores } from './durable-schemas.js';
import { erasureProviders } from './erasure.js';
import { Jobs } from './jobs.js';
import { loadMasterKeys } from './master-key.js';
import { openReadModels } from './projecting.js';
import { registered } from './registry.js';
import { Settings } from './settings.js';
import type { Stores } from './stores.js';

/** What a simulation replaces. */
export interface StandIns {
  readonly clock?: Clock;
  readonly masterKeys?: MasterKeys;
  readonly providers?: Providers;
  readonly lastSeen?: LastSeenStore;
}

/** Every service, over stores that the caller opens and closes. It starts no timers: `runBackground` does. */
@Module({})
export class ServerModule implements OnModuleInit {
  constructor(
    private readonly policies: Policies,
    private readonly configuration: Configuration,
  ) {}

  static async over(stores: Stores, settings: Settings, standIns: StandIns = {}): Promise<DynamicModule> {
    const { masterKeys = loadMasterKeys(settings) } = standIns;
    const clock = await openClock(stores, settings, standIns.clock ?? new Clock());
    const { DATA_DIR, PUBLIC_URL, PAGES_URL, PORT } = settings.values;
    const links = new Links(PUBLIC_URL ?? `http://localhost:${PORT}`, PAGES_URL);
    const books = new SandboxBooks(stores.sandbox);
    const providers = standIns.providers ?? configuredProviders(settings, new SandboxProvider(books, clock, links));
    await migrateDurableStores(stores);
    const { index, models } = await openReadModels(stores);
    const options = new OperationsOptions(settings.parse(operationsEnvironment));
    const spans = await openSpans(options);
    const witness = new LogWitness(stores.log, clock);
    const ledger = new WitnessedLedger(witness, spans, stores.log, index, stores.readModels, clock);
    const vault = new Vault(stores.vault, masterKeys);
    const deployment = await Deployment.open(vault, ledger);
    const { lastSeen = new LastSeenFile(join(DATA_DIR, `last-seen-${deployment.id}.json`)) } = standIns;
    const everything: Provider[] = [
      { provide: Settings, useValue: settings },
      { provide: Clock, useValue: clock },
      { provide: CheckedClock, useValue: clock },
      { provide: EventLog, useValue: stores.log },
      { provide: KeyIndex, useValue: index },
      { provide: ReadModels, useValue: models },
      { provide: Spans, useValue: spans },
      { provide: OperationsOptions, useValue: options },
      { provide: ObservedLedger, useValue: ledger },
      { provide: Ledger, useValue: ledger },
      { provide: Configuration, useValue: new Configuration(ledger, stores.log, clock) },
      { provide: Vault, useValue: vault },
      { provide: Deployment, useValue: deployment },
      { provide: LogWitness, useValue: witness },
      { provide: LastSeenStore, useValue: lastSeen },
      { provide: Signer, useValue: await Signer.open(vault) },
      { provide: Links, useValue: links },
      { provide: SignInOptions, useValue: new SignInOptions(settings.parse(signInEnvironment)) },
      { provide: StatementStore, useValue: new StatementStore(stores.vault) },
      { provide: CheckpointStore, useValue: new CheckpointStore(stores.vault) },
      { provide: RetentionPeriods, useValue: new RetentionPeriods(settings.parse(retentionEnvironment)) },
      { provide: CheckpointSchedule, useValue: new CheckpointSchedule(settings.parse(checkpointEnvironment)) },
      { provide: Outbox, useValue: new Outbox(stores.vault) },
      { provide: Destinations, useValue: new Destinations(settings.parse(webhooksEnvironment)) },
      { provide: SandboxBooks, useValue: books },
      { provide: Providers, useValue: providers },
      { provide: Sources, useValue: configuredSources(settings) },
      { provide: LocalModel, useValue: await openModel(settings.parse(modelEnvironment), DATA_DIR) },
      ...erasureProviders(settings),
      ...registered('services'),
      ...registered('jobs'),
      Jobs,
    ];
    return {
      module: ServerModule,
      global: true,
      imports: [CqrsModule.forRoot()],
      providers: everything,
      exports: everything,
    };
  }

  async onModuleInit(): Promise<void> {
    for (const kind of registered('policies')) await this.policies.publishDefaults(kind);
    await this.configuration.refresh();
  }
}

/** The services without an HTTP server. */
export async function createServices(
  stores: Stores,
  settings: Settings,
  standIns?: StandIns,
): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(await ServerModule.over(stores, settings, standIns), {
    abortOnError: false,
  });
}
