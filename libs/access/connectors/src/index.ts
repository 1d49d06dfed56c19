export { LinkSource } from './commands/links.js';
export {
  type Connector,
  type DataRecord,
  type DataValue,
  type InstantRange,
  MAX_RECORDS_PER_FIELD,
  type SourceQuery,
  Sources,
} from './connector.js';
export { ConnectorsModule } from './connectors.module.js';
export { FhirConnector } from './fhir/fhir-connector.js';
export {
  Connectors,
  type FieldData,
  type SourceContext,
  sourceContextOf,
  type SourceView,
} from './queries/connectors.js';
export { sqlMapping } from './sql/mapping.js';
export { SqlConnector } from './sql/sql-connector.js';
