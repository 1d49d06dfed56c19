import { plantedBreaks } from './reconciliation-planted.js';

describe('reconciliation on SQLite', () => plantedBreaks(10_000, () => Promise.resolve({})));
