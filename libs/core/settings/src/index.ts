export { type Environment, fromSettings, postgresUrl, Settings } from './settings.js';
