import { openSqlite } from '#core/database';
import { describeNotary } from './notary-contract.js';

const open = () => openSqlite(':memory:', 'rebuildable');

describeNotary(() => Promise.resolve({ readModels: open(), vault: open(), sandbox: open() }));
