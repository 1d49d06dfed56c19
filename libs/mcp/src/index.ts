export { Api } from './api.js';
export * from './http.js';
export * from './stdio.js';
