export * from './http.js';
export * from './stdio.js';
