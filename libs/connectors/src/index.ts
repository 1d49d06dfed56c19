export * from './connector.js';
export * from './connectors.js';
export * from './domain/links.js';
export * from './fhir/fhir-connector.js';
export * from './sample.js';
export * from './sql/mapping.js';
export * from './sql/sql-connector.js';
