import { type DynamicModule, type INestApplicationContext, Module, type OnModuleInit } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Policies } from '#context/policy';
import { Configuration } from '#core/ledger';
import { Settings } from '#core/settings';
import { Stores } from '#core/stores';
import { CoreModule, type StandIns } from './core.module.js';
import { FEATURES } from './features.js';

/** Every feature, without a transport. It starts no timers: `runBackground` does. */
@Module({ imports: [...FEATURES.modules], exports: [...FEATURES.modules] })
export class ServerModule implements OnModuleInit {
  constructor(
    private readonly policies: Policies,
    private readonly configuration: Configuration,
  ) {}

  static async over(stores: Stores, settings: Settings, standIns?: StandIns): Promise<DynamicModule> {
    return { module: ServerModule, imports: [await CoreModule.over(stores, settings, standIns)] };
  }

  async onModuleInit(): Promise<void> {
    for (const kind of FEATURES.all('policies')) await this.policies.publishDefaults(kind);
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
