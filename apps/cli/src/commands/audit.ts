import type { Command } from 'commander';
import { addProofCommands } from './audit-proofs.js';
import { addReplayCommands } from './audit-replay.js';

/** Each adds its commands to the `audit` group. */
const AUDIT_COMMANDS: readonly ((audit: Command) => void)[] = [addProofCommands, addReplayCommands];

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('prove and explain what the log records');
  for (const add of AUDIT_COMMANDS) add(audit);
}
