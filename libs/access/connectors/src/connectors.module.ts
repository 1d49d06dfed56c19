import { Feature } from '#core/features';
import { Settings } from '#core/settings';
import { configuredSources } from './configured-sources.js';
import { Sources } from './connector.js';
import { Connectors } from './connectors.js';
import { linksErasure, linkSource, linksSlice } from './domain/links.js';

@Feature({
  slices: [linksSlice],
  deciders: [linkSource],
  sealedFields: [
    { event: 'SourceLinked', field: 'sealed', name: 'sourceId', binding: ({ connector }) => connector, userOnly: true },
  ],
  erasure: [linksErasure],
  providers: [{ provide: Sources, inject: [Settings], useFactory: configuredSources }, Connectors],
  exports: [Connectors],
})
export class ConnectorsModule {}
