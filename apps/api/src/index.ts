export { createApi, runApi } from './api.js';
