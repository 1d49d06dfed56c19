import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { DateTime } from 'luxon';
import { type Period, withScratchFile } from '#books/statements';
import { LedgerCommand } from '#core/features';
import { Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import { billZoneOf, Providers } from '#spending/providers';
import { accountNamed, recordsOf } from '../accounts.js';
import { derivedId } from '../ids.js';
import { storeKeyOf } from '../statement-store.js';
import { ImportStatement } from './import-statement.js';
import { type Imported, StatementRecorder } from './statement-recorder.js';

/** The day of a provider's bill, in the zone in which it draws them. */
function billPeriod(provider: string, day: string): Period {
  const start = DateTime.fromISO(day, { zone: billZoneOf(provider) });
  return { from: start.toMillis(), to: start.plus({ days: 1 }).toMillis() };
}

/** Downloads a day's bill and imports it. The result is undefined while the provider does not have the bill ready. */
export class FetchBill extends LedgerCommand<{ provider: string; day: string }, Imported | undefined> {}

@CommandHandler(FetchBill)
export class FetchBillHandler implements ICommandHandler<FetchBill> {
  constructor(
    private readonly commands: CommandBus,
    private readonly recorder: StatementRecorder,
    private readonly providers: Providers,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { provider, day }, caller }: FetchBill): Promise<Imported | undefined> {
    const account = accountNamed(this.providers, provider);
    const records = recordsOf(this.providers, account);
    if (!records?.downloadBill)
      throw new Refusal('invalid', 'provider_has_no_bills', `Statements of ${provider} cannot be fetched. Upload one.`);
    const whole = billPeriod(provider, day);
    const [period, billDay] = whole.to <= this.clock.now() ? [whole, day] : [];
    return withScratchFile(async (file) => {
      const bill = await records.downloadBill?.({ day, file });
      if (bill?.status === 'downloaded')
        return this.commands.execute(new ImportStatement({ path: file, provider, period, billDay }, caller));
      if (bill?.status !== 'no_activity' || !period) return undefined;
      const statementId = derivedId('stm', storeKeyOf(account), day);
      return this.recorder.record({ account, statementId, period, billDay }, caller);
    });
  }
}
