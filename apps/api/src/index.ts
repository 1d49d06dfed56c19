export * from './api.js';
export * from './policy/drafts.js';
