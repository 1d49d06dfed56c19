import { type Label, LABELS, LAYERS, WAITING_REASONS } from '#access/screening';
import { documentId, freeText, id, oneOf, Required } from '#core/validation';
import { MAX_TEXT_CHARACTERS } from '../http/bodies.js';
import { Always, Sometimes } from '../http/replies.js';

export class ItemName {
  @Required(documentId, 'The id that the document has in `POST /v1/access/filter`.') id!: string;
}

export class ItemText extends ItemName {
  @Required(freeText(MAX_TEXT_CHARACTERS)) text!: string;
}

export class ItemReview extends ItemName {
  @Required(oneOf(LABELS)) label!: Label;
  @Required(id, "The item's `digest`, as the reviewer saw it.") digest!: string;
}

export class LabelledItem {
  @Always('string') id!: string;
  @Always(LABELS, 'The one in force: `restricted` while the item waits.') label!: string;
  @Always('string', 'The node of the permission tree that guards it.') node!: string;
  @Always(LAYERS) decidedBy!: string;
  @Always({ list: LAYERS }, 'Those that ran.') layers!: string[];
  @Sometimes(WAITING_REASONS, 'Why it waits for a reviewer.') waiting?: string;
  @Sometimes(LABELS) suggested?: string;
  @Always({ list: 'object' }, 'Each with its `type`, `level` and `count`.') findings!: object[];
  @Sometimes('object', "The model's `name`, and its `meanings` or `failure`.") model?: object;
  @Always('string', 'Changes with the content.') digest!: string;
  @Always('time') labelledAt!: string;
}
