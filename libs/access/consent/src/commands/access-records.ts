import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type Caller, ownerOf, type UnsealingCheck } from '#context/identity';
import { Ledger, userStream } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { contextBinding, readAccessContext, sealedContextOf, traceOfAccess } from '../domain/access.js';
import { ACCESS_ID } from '../domain/events.js';
import { expireAccessRecords } from '../domain/expiry.js';

/** Opens an access's sealed request and decision, after recording that the caller saw them and why. */
export class ReadAccessContext extends LedgerCommand<
  { accessId: string; reason: string; checkUnsealed: UnsealingCheck },
  object,
  Caller
> {}

@CommandHandler(ReadAccessContext)
export class ReadAccessContextHandler implements ICommandHandler<ReadAccessContext> {
  constructor(
    private readonly tasks: TaskContext,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { accessId, reason, checkUnsealed }, caller }: ReadAccessContext): Promise<object> {
    const { stream, key } = await this.tasks.owner(ownerOf(accessId, ACCESS_ID, caller), ACCESS_ID.subject);
    await checkUnsealed(
      await this.ledger.read(stream, (view) => orThrow(traceOfAccess(view, accessId) ?? notFound('access_context'))),
    );
    const input = { accessId, sealedReason: key.seal(reason, `opened ${accessId}`) };
    const command = { stream, decider: readAccessContext, input, origin: caller };
    const sealed = await this.ledger.transact(command, (view) => sealedContextOf(view, accessId) ?? '');
    return JSON.parse(key.open(sealed, contextBinding(accessId))) as object;
  }
}

export class ExpireAccessRecords extends LedgerCommand<{ userKey: string; before: number }> {}

@CommandHandler(ExpireAccessRecords)
export class ExpireAccessRecordsHandler implements ICommandHandler<ExpireAccessRecords> {
  constructor(private readonly ledger: Ledger) {}

  execute({ input: { userKey, before }, caller: origin }: ExpireAccessRecords): Promise<void> {
    return this.ledger.transact({
      stream: userStream(userKey),
      decider: expireAccessRecords,
      input: { before },
      origin,
    });
  }
}
