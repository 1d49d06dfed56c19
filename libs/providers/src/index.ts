export * from './provider.js';
export * from './registry.js';
export * from './sandbox/sandbox-books.js';
export * from './sandbox/sandbox-provider.js';
