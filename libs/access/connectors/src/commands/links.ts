import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Users } from '#context/directory';
import { LedgerCommand } from '#core/features';
import { Ledger } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { Sources } from '../connector.js';
import { type Link, linkSource } from '../domain/links.js';

/** Records what the source calls the user. Without `sourceId`, it removes the link. */
export class LinkSource extends LedgerCommand<{ userId: string; connector: string; sourceId?: string }> {}

@CommandHandler(LinkSource)
export class LinkSourceHandler implements ICommandHandler<LinkSource> {
  constructor(
    private readonly sources: Sources,
    private readonly users: Users,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userId, connector, sourceId }, caller: origin }: LinkSource): Promise<void> {
    const { stream, key } = await this.users.byId(userId);
    let link: Link | undefined;
    if (sourceId !== undefined) {
      const source = this.sources.all.find(({ name }) => name === connector);
      if (!source) throw notFound('source');
      const fault = source.faultOfSubject?.(sourceId);
      if (fault !== undefined) throw new Refusal('invalid', 'invalid_source_id', `sourceId must be ${fault}.`);
      link = { sealed: key.seal(sourceId, connector), digest: key.digest(`link ${connector} ${sourceId}`) };
    }
    const decider = { ...linkSource, urgent: link === undefined };
    await this.ledger.transact({ stream, decider, input: { connector, link }, origin });
  }
}
