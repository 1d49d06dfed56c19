import { Command } from 'commander';
import { Refusal } from '#core/refusal';
import { addAmountCommand } from './commands/amount.js';
import { addArchiveCommands } from './commands/archive.js';
import { addAuditCommands } from './commands/audit.js';
import { addDemoCommand } from './commands/demo.js';
import { addErasureCommands } from './commands/erasure.js';
import { addJournalCommands } from './commands/journal.js';
import { addJobCommands } from './commands/jobs.js';
import { addKeyCommands } from './commands/keys.js';
import { addLabelCommand } from './commands/label.js';
import { addMcpCommand } from './commands/mcp.js';
import { addMigrateCommand } from './commands/migrate.js';
import { addPausingCommands } from './commands/pausing.js';
import { addPolicyCommands } from './commands/policy.js';
import { addProjectionCommands } from './commands/projections.js';
import { addReconcileCommand } from './commands/reconcile.js';
import { addScreenCommand } from './commands/screen.js';
import { addServeCommand } from './commands/serve.js';
import { addStatementCommands } from './commands/statement.js';
import { addStorageCommands } from './commands/storage.js';

// commands/ only declares the commands. Each loads its code when it runs, so that none pays for another's start-up.
const COMMANDS = [
  addDemoCommand,
  addKeyCommands,
  addServeCommand,
  addMcpCommand,
  addMigrateCommand,
  addProjectionCommands,
  addJobCommands,
  addPausingCommands,
  addStorageCommands,
  addErasureCommands,
  addArchiveCommands,
  addAmountCommand,
  addScreenCommand,
  addLabelCommand,
  addPolicyCommands,
  addStatementCommands,
  addReconcileCommand,
  addJournalCommands,
  addAuditCommands,
];

function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A refusal or a system error says all there is to say. Anything else is a bug, and its stack helps.
  const text = error instanceof Refusal || 'code' in error || error.cause ? error.message : error.stack;
  return error.cause ? `${text ?? ''}\n${explain(error.cause)}` : (text ?? '');
}

// As when the output is piped into `head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const program = new Command('countersign')
  .description('A ledger that checks, limits and records what AI agents pay for')
  .showHelpAfterError();
for (const add of COMMANDS) add(program);
program.parseAsync().catch((error: unknown) => {
  process.stderr.write(`countersign: ${explain(error)}\n`);
  process.exitCode = 1;
});
