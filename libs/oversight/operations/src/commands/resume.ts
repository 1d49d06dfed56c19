import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type RestoreAcceptance, EndPause, ServiceState, type Restore } from '#context/directory';
import { LedgerCommand } from '#core/features';
import type { Origin } from '#core/ledger';
import { Refusal, unavailable } from '#core/refusal';
import { Vault } from '#core/vault';
import { LogCheck } from '#oversight/notary';
import { EndOpenCharge, RecoverPayment, RecoverRefund } from '#spending/payments';
import { EXTERNAL_PROVIDER, EXTERNAL_ROUTE } from '#spending/providers';
import { type LostRecord, RestoreComparison } from '../queries/restore-comparison.js';
import { LossWatch } from '../restoring/loss-watch.js';
import type { RecordFiles } from '../restoring/provider-activity.js';

/** A provider's record does not say how the user paid, and a refund does not need to know. */
const UNKNOWN_METHOD = 'unknown';

export interface ResumeOptions {
  /** The number of differences that the operator saw, so that none is accepted unseen. */
  readonly accept?: number;
  readonly records?: RecordFiles;
  /** The uncompared providers that the operator chooses to go on without. */
  readonly withoutRecords?: readonly string[];
}

/** Ends a pause. After a restore or a failover, it first records the charges and refunds that the log has lost. */
export class ResumeService extends LedgerCommand<ResumeOptions> {}

@CommandHandler(ResumeService)
export class ResumeServiceHandler implements ICommandHandler<ResumeService> {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly comparison: RestoreComparison,
    private readonly watch: LossWatch,
    private readonly logCheck: LogCheck,
    private readonly vault: Vault,
    private readonly commands: CommandBus,
  ) {}

  async execute({ input, caller }: ResumeService): Promise<void> {
    await this.watch.check();
    const restore = this.serviceState.lastKnown.unchecked;
    const accepted = restore && (await this.accept(restore, input, caller));
    await this.commands.execute(new EndPause({ accepted }, caller));
    // Resuming is the operator's word that a promoted standby has every commit.
    await this.vault.timeline.accept();
    // This refuses while the log still contradicts what was signed, since that holds up every instance too.
    await this.logCheck.clearRepairedFault();
  }

  private async accept(restore: Restore, options: ResumeOptions, origin: Origin): Promise<RestoreAcceptance> {
    const { accept, records = {}, withoutRecords = [] } = options;
    const { found, uncompared } = await this.comparison.search(restore, records);
    const unread = uncompared.find((name) => !withoutRecords.includes(name));
    if (unread !== undefined) throw recordsUnread(unread);
    if (accept !== found.length) {
      throw new Refusal(
        'conflict',
        'restore_unchecked',
        `The log has lost commits, and differs from its providers in ${found.length} places. ` +
          `Go through \`countersign compare\`, then give --accept ${found.length}.`,
      );
    }
    // Charges first, since two lists of one provider need not agree on the time.
    for (const kind of ['charge', 'refund'])
      for (const each of found) if (each.record.kind === kind) await this.recover(each, origin);
    return { restoredAt: restore.restoredAt, differences: found.length, uncompared };
  }

  private async recover({ account, paymentId, record }: LostRecord, origin: Origin): Promise<void> {
    const { kind, refundId, providerRef, amountMinor, currency, outcome, purchase = {}, destination } = record;
    if (outcome.status === 'failed' || outcome.status === 'cancelled') return;
    const moved = { paymentId, providerRef, amountMinor, currency, outcome };
    // A refund can be recorded only after its charge, and a charge only after an attempt at another provider has ended.
    const exceptAt = kind === 'charge' ? account.name : undefined;
    const silentProvider = await this.commands.execute(new EndOpenCharge({ paymentId, exceptAt }, origin));
    if (silentProvider !== undefined) throw chargeStillOpen(silentProvider, paymentId);
    if (kind === 'refund')
      return this.commands.execute(
        new RecoverRefund({ ...moved, refundId, keepsTransfer: record.keepsTransfer }, origin),
      );
    const route =
      account.name === EXTERNAL_PROVIDER
        ? EXTERNAL_ROUTE
        : { provider: account.name, account: account.account, method: UNKNOWN_METHOD, destination };
    const chargedAt = Math.min(record.createdAt, this.serviceState.lastKnown.voidBefore ?? Infinity);
    const input = { ...moved, purchase, route, sandbox: account.sandbox, chargedAt };
    return this.commands.execute(new RecoverPayment(input, origin));
  }
}

function chargeStillOpen(provider: string, paymentId: string): Refusal {
  return unavailable(
    'charge_still_open',
    `${paymentId} has a refund or another charge, but ${provider} has not said how its charge ended. Run \`countersign compare\` and ` +
      `\`countersign resume\` again, or give both that charge among --records ${provider}=FILE.`,
  );
}

function recordsUnread(provider: string): Refusal {
  const whose = provider === EXTERNAL_PROVIDER ? "The host's checkout" : `The provider ${provider}`;
  return new Refusal(
    'conflict',
    'records_unread',
    `${whose} has not been compared, so an order that it charged could be paid again. Give its records as ` +
      `--records ${provider}=FILE, or give --without-records ${provider} if it charged nothing in that time.`,
  );
}
