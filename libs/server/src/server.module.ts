import { type DynamicModule, type INestApplicationContext, Module, type OnApplicationBootstrap } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CommandBus } from '@nestjs/cqrs';
import { PublishDefaultPolicy } from '#context/policy';
import { Configuration, systemOrigin } from '#core/ledger';
import { Settings } from '#core/settings';
import type { Stores } from '#core/stores';
import { CoreModule, type Overrides } from './core.module.js';
import { FEATURES } from './features.js';

/** Every feature, without a transport. It starts no timers: `runBackground` does. */
@Module({ imports: [...FEATURES.modules], exports: [...FEATURES.modules] })
export class ServerModule implements OnApplicationBootstrap {
  constructor(
    private readonly commands: CommandBus,
    private readonly configuration: Configuration,
  ) {}

  static async over(stores: Stores, settings: Settings, overrides?: Overrides): Promise<DynamicModule> {
    return { module: ServerModule, imports: [await CoreModule.over(stores, settings, overrides)] };
  }

  /** The command bus has no handlers before this stage. */
  async onApplicationBootstrap(): Promise<void> {
    for (const kind of FEATURES.all('policies'))
      await this.commands.execute(new PublishDefaultPolicy(kind, systemOrigin('init')));
    await this.configuration.refresh();
  }
}

/** The services without an HTTP server. */
export async function createServices(
  stores: Stores,
  settings: Settings,
  overrides?: Overrides,
): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(await ServerModule.over(stores, settings, overrides), {
    abortOnError: false,
  });
}
