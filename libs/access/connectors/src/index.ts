export {
  type Connector,
  type DataRecord,
  type DataValue,
  type DateRange,
  MAX_RECORDS_PER_FIELD,
  type SourceQuery,
  Sources,
} from './connector.js';
export { Connectors, type FieldData, type SourceView, type Whereabouts, whereaboutsOf } from './connectors.js';
export { ConnectorsModule } from './connectors.module.js';
export { FhirConnector } from './fhir/fhir-connector.js';
export { sqlMapping } from './sql/mapping.js';
export { SqlConnector } from './sql/sql-connector.js';
