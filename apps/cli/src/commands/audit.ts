import { type Command, Option } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

function heldOption(): Option {
  return new Option('--checkpoint <file>', 'an earlier checkpoint that the log must extend; may be repeated').argParser(
    (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
  );
}

const proofAction = lazyActions(() => import('../actions/audit-proofs.js'));
const verifyAction = lazyActions(() => import('../actions/audit-verify.js'));
const replayAction = lazyActions(() => import('../actions/audit-replay.js'));

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('prove and explain what the log records');
  addProofCommands(audit);
  addReplayCommands(audit);
}

function addProofCommands(audit: Command): void {
  audit
    .command('key')
    .description('print the public key that checkpoints, bundles and receipts are verified with')
    .addOption(dataOption())
    .action(proofAction('printKey'));
  audit
    .command('checkpoint')
    .description('print a signed checkpoint of the whole log, for an auditor to keep')
    .addOption(dataOption())
    .action(proofAction('printCheckpoint'));
  audit
    .command('export')
    .description('write the log, up to its head, as a bundle that verifies offline')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--user <id>', "only this user's stream")
    .addOption(heldOption())
    .addOption(dataOption())
    .action(proofAction('exportBundle'));
  audit
    .command('receipt')
    .description('print a receipt that verifies offline')
    .argument('<id>', 'of a payment, a mandate, a consent request or a grant')
    .addOption(heldOption())
    .addOption(dataOption())
    .action(proofAction('printReceipt'));
  audit
    .command('verify')
    .description('check a bundle or a receipt offline; exits 0 only if it is intact')
    .argument('<path>', "a bundle's folder, or a receipt's file")
    .requiredOption('--key <key>', 'the public key, a file that holds it, or - for standard input')
    .addOption(heldOption())
    .option('--json', 'print JSON')
    .action(verifyAction('verify'));
}

function addReplayCommands(audit: Command): void {
  audit
    .command('replay')
    .description('decide every recorded command again, and exit 1 if any differs; it needs no key and writes nothing')
    .option('--stream <name>', 'only this stream')
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(replayAction('replayLog'));
  audit
    .command('explain')
    .description('say why a payment was, or was not, paid')
    .argument('<payment>', 'its id')
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(replayAction('explain'));
}
