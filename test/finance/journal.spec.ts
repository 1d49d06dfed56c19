import { journalContract } from './journal-contract.js';

journalContract(() => Promise.resolve({}));
