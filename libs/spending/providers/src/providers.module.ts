import { IdentityModule, Links } from '#context/identity';
import { Feature } from '#core/features';
import { Settings } from '#core/settings';
import { overStore } from '#core/stores';
import { Clock } from '#core/time';
import { configuredProviders } from './configured-providers.js';
import { Providers } from './registry.js';
import { SandboxBooks, sandboxMigrations } from './sandbox/sandbox-books.js';
import { SandboxProvider } from './sandbox/sandbox-provider.js';

@Feature({
  imports: [IdentityModule],
  durableTables: [{ store: 'sandbox', name: 'sandbox', migrations: sandboxMigrations }],
  providers: [
    overStore(SandboxBooks, 'sandbox'),
    {
      provide: Providers,
      inject: [Settings, SandboxBooks, Clock, Links],
      useFactory: (settings: Settings, books: SandboxBooks, clock: Clock, links: Links) =>
        configuredProviders(settings, new SandboxProvider(books, clock, links)),
    },
  ],
  exports: [Providers, SandboxBooks],
})
export class ProvidersModule {}
