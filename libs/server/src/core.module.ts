import { type DynamicModule, Module, type Provider } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import { EventLog } from '#core/event-log';
import { Features } from '#core/features';
import { CheckedClock, Configuration, KeyIndex, Ledger, Spans } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { Settings } from '#core/settings';
import { loadMasterKeys, migrateDurableStores, type Stores, STORES } from '#core/stores';
import { Clock } from '#core/time';
import { MasterKeys, Vault } from '#core/vault';
import { BacktestProgram } from '#oversight/backtest';
import {
  LogWitness,
  ObservedLedger,
  openSpans,
  operationsEnvironment,
  OperationsOptions,
  WitnessedLedger,
} from '#oversight/operations';
import { openClock } from './clock.js';
import { FEATURES } from './features.js';
import { openReadModels } from './read-models.js';

/** The parts that a demo or a simulation supplies in place of the real ones. */
export interface Overrides {
  readonly clock?: Clock;
  readonly masterKeys?: MasterKeys;
}

/** The settings, the stores, the clock and the ledger, which every feature may inject without importing them. */
@Module({})
export class CoreModule {
  /** The caller opens and closes the stores. */
  static async over(stores: Stores, settings: Settings, overrides: Overrides = {}): Promise<DynamicModule> {
    const { masterKeys = loadMasterKeys(settings) } = overrides;
    const clock = await openClock(stores, settings, overrides.clock ?? new Clock());
    await migrateDurableStores(stores, FEATURES);
    const { index, models } = await openReadModels(stores);
    const options = new OperationsOptions(settings.parse(operationsEnvironment));
    const spans = await openSpans(options);
    const witness = new LogWitness(stores.log, clock);
    const ledger = new WitnessedLedger(witness, spans, stores.log, index, stores.readModels, clock, FEATURES.deciders);
    const providers: Provider[] = [
      { provide: Settings, useValue: settings },
      { provide: Features, useValue: FEATURES },
      { provide: STORES, useValue: stores },
      { provide: Clock, useValue: clock },
      { provide: CheckedClock, useValue: clock },
      { provide: EventLog, useValue: stores.log },
      { provide: KeyIndex, useValue: index },
      { provide: ReadModels, useValue: models },
      { provide: Vault, useValue: new Vault(stores.vault, masterKeys) },
      { provide: Ledger, useValue: ledger },
      { provide: Configuration, useValue: new Configuration(ledger, stores.log, clock) },
      { provide: ObservedLedger, useValue: ledger },
      { provide: LogWitness, useValue: witness },
      { provide: Spans, useValue: spans },
      { provide: OperationsOptions, useValue: options },
      { provide: BacktestProgram, useValue: new URL('./backtest-thread.js', import.meta.url) },
    ];
    return { module: CoreModule, global: true, imports: [CqrsModule.forRoot()], providers, exports: providers };
  }
}
