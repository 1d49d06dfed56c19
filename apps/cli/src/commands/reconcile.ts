import type { Command } from 'commander';
import { dataOption, print } from '../deployment.js';
import { describeRun, finishRun, type RunFlags, whileProjecting } from '../reconciliation-runs.js';
import { rangeOf } from '../time-range.js';

export function addReconcileCommand(program: Command): void {
  program
    .command('reconcile')
    .description("compare the ledger with a provider's API and imported statements; the service can stay up")
    .argument('<provider>', "a configured provider, such as stripe, or external for the host's checkout")
    .option('--from <time>', 'a UTC date, or a time with its offset (default: a day before --to)')
    .option('--to <time>', 'the same, and exclusive (default: now)')
    .option('--json', 'print the run as JSON')
    .option('--progress', 'report progress on standard error (default: when that is a terminal)')
    .addOption(dataOption())
    .action(reconcile);
}

async function reconcile(provider: string, flags: RunFlags): Promise<void> {
  const { RequestReconciliation, runView } = await import('#books/reconciliation');
  const range = await rangeOf(flags);
  const run = await whileProjecting(flags, async (commands, caller) => {
    const { runId } = await commands.execute(new RequestReconciliation({ provider, ...range }, caller));
    return finishRun(commands, runId, flags);
  });
  print(...(flags.json ? [JSON.stringify(runView(run))] : await describeRun(run)));
}
