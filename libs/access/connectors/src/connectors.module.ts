import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { Settings } from '#core/settings';
import { LinkSourceHandler } from './commands/links.js';
import { configuredSources } from './configured-sources.js';
import { Sources } from './connector.js';
import { linksErasure, linkSource, linksSlice } from './domain/links.js';
import { Connectors } from './queries/connectors.js';

@Feature({
  imports: [DirectoryModule],
  slices: [linksSlice],
  deciders: [linkSource],
  sealedFields: [
    { event: 'SourceLinked', field: 'sealed', name: 'sourceId', binding: ({ connector }) => connector, userOnly: true },
  ],
  erasure: [linksErasure],
  handlers: [LinkSourceHandler],
  providers: [{ provide: Sources, inject: [Settings], useFactory: configuredSources }, Connectors],
  exports: [Connectors],
})
export class ConnectorsModule {}
