import { ACTIONS, FINDING_TYPES, LAYERS, TOP_LEVEL } from '#access/screening';
import { anyList, freeText, integer, node, Optional, Required, slug } from '#core/validation';
import { MAX_TEXT_CHARACTERS } from '../http/bodies.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';

export class Draft {
  @Required(freeText(MAX_TEXT_CHARACTERS)) text!: string;
  @Required(slug, 'One of the screening policy: `user`, `cloud_model` or `third_party` by default.') audience!: string;
}

class DraftFinding {
  @Always(FINDING_TYPES) type!: string;
  @Always('integer', 'In UTF-16 code units of the text that was sent.') start!: number;
  @Always('integer', 'Exclusive.') end!: number;
  @Always('integer') level!: number;
  @Sometimes('string', 'The term list, or the field that the value came from.') source?: string;
  @Always(ACTIONS) action!: string;
}

export class DraftVerdict {
  @Always('string') id!: string;
  @Always(ACTIONS) verdict!: string;
  @Nullable('string', 'What may be sent. Null when it is blocked.') text!: string | null;
  @Always({ list: DraftFinding }) findings!: DraftFinding[];
  @Always({ list: 'object' }, 'Why it is blocked, each with a `code` and a `message`.') reasons!: object[];
  @Always({ list: LAYERS }, 'Those that ran.') layers!: string[];
  @Sometimes('object', "The model's `name`, its `jobs`, and any `failure`.") model?: object;
  @Always('integer') policyVersion!: number;
}

export class GivenValues {
  @Required(node, 'Where they came from, such as `documents.contract`. It is recorded with findings.') source!: string;
  @Optional(integer(1, TOP_LEVEL), '2 by default.') level?: number;
  @Required(anyList(1_000, 4), 'Texts, numbers, or objects of them.') values!: unknown[];
}

export class TaskDescription {
  @Optional(freeText(2_000), "The user's last words by default.") description?: string;
}

export class SuggestedFields {
  @Always({ list: 'string' }) fields!: string[];
  @Always({ list: LAYERS }, 'Empty when no model was asked.') layers!: string[];
}
