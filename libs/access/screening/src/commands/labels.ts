import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { DETECTOR_VERSION } from '#access/detector';
import { Ledger } from '#core/ledger';
import { Policies, PolicyVersion } from '#context/policy';
import { LedgerCommand } from '#core/features';
import { countFindings } from '../domain/findings.js';
import {
  type Content,
  type Evidence,
  isSettled,
  isStrong,
  itemOf,
  labelItem,
  reviewLabel,
} from '../domain/labelling.js';
import { type Label, SCREENING_POLICY, type ScreeningPolicy } from '../domain/policy.js';
import { LocalModel } from '../model/local-model.js';
import { itemStream, type ItemView, Labels, shortDigest } from '../queries/labels.js';
import { applyRules } from '../rules.js';

/** This is about 150 passages. The model does not see the rest of a longer text, so a person decides. */
const MAX_CHARACTERS_FOR_MODEL = 65_536;

type Labelling = ItemView & { readonly unchanged: boolean };

/** Does no work for an item that has not changed, which lets an interrupted scan resume. */
export class LabelItem extends LedgerCommand<{ id: string; content: Content }, Labelling> {}

@CommandHandler(LabelItem)
export class LabelItemHandler implements ICommandHandler<LabelItem> {
  constructor(
    private readonly labels: Labels,
    private readonly policies: Policies,
    private readonly model: LocalModel,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { id, content }, caller: origin }: LabelItem): Promise<Labelling> {
    const key = await this.labels.key();
    const stream = itemStream(id, key);
    const policy = this.policies.current(SCREENING_POLICY);
    const { levels, termLists, thresholds } = policy.document;
    const digest = shortDigest(key, 'text' in content ? `text ${content.text}` : `stamp ${content.stamp}`);
    const method = shortDigest(
      key,
      JSON.stringify([DETECTOR_VERSION, levels, termLists, thresholds, this.model.classifier]),
    );
    const known = await this.ledger.read(stream, itemOf);
    if (isSettled(known, { digest, method })) return { ...this.labels.view(stream, known, key), unchanged: true };
    const evidence = 'text' in content ? await this.examine(content.text, policy) : { findings: [], gap: content.gap };
    const input = { sealedName: key.seal(id, stream), digest, method, ...evidence, policy };
    const item = await this.ledger.transact({ stream, decider: labelItem, input, origin }, itemOf);
    return { ...this.labels.view(stream, item, key), unchanged: false };
  }

  private async examine(text: string, policy: PolicyVersion<ScreeningPolicy>): Promise<Evidence> {
    const findings = countFindings(applyRules(text, policy));
    if (findings.some(isStrong)) return { findings };
    const answer = await this.model.consult(text.slice(0, MAX_CHARACTERS_FOR_MODEL), ['meaning']);
    return {
      findings,
      model: answer?.report,
      gap: answer && text.length > MAX_CHARACTERS_FOR_MODEL ? 'too_long' : undefined,
    };
  }
}

export class ReviewLabel extends LedgerCommand<{ id: string; label: Label; digest: string }, ItemView> {}

@CommandHandler(ReviewLabel)
export class ReviewLabelHandler implements ICommandHandler<ReviewLabel> {
  constructor(
    private readonly labels: Labels,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { id, ...input }, caller: origin }: ReviewLabel): Promise<ItemView> {
    const key = await this.labels.key();
    const stream = itemStream(id, key);
    const item = await this.ledger.transact({ stream, decider: reviewLabel, input, origin }, itemOf);
    return this.labels.view(stream, item, key);
  }
}
