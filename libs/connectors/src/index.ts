export * from './connector.js';
export * from './connectors.js';
export * from './domain/links.js';
export * from './sample.js';
