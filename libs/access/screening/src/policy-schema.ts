import {
  type FieldType,
  integer,
  line,
  listOf,
  mapOf,
  nested,
  node,
  oneOf,
  Optional,
  refined,
  Required,
  slug,
  Uses,
} from '#core/validation';
import { FINDING_TYPES } from './domain/findings.js';
import {
  ACTIONS,
  type Audience,
  CATEGORIES,
  LABELS,
  SCREENING_POLICY,
  type ScreeningPolicy,
  type Thresholds,
  TOP_LEVEL,
} from './domain/policy.js';
import { isFindableTerm, MIN_TERM_LENGTH } from './terms.js';

const MAX_TERMS_PER_LIST = 5_000;
const level = integer(0, TOP_LEVEL);
const percent = integer(0, 101);

const term = refined(line(100), ` must have at least ${MIN_TERM_LENGTH} letters or digits`, isFindableTerm);

/** A section replaces its namesake, so a name that was left out would be left without a value. */
function mapOfAll(names: readonly string[], member: FieldType): FieldType {
  const lacking = (map: object): string | undefined => names.find((name) => !Object.hasOwn(map, name));
  return refined(
    mapOf(oneOf(names), member),
    (map: object) => `.${lacking(map) ?? ''} is required`,
    (map) => lacking(map) === undefined,
  );
}

class TermList {
  @Required(level) level!: number;
  @Required(listOf(term, MAX_TERMS_PER_LIST)) terms!: string[];
}

class AudienceRules implements Audience {
  @Optional(level, 'The lowest level that is redacted.') redactFrom?: number;
  @Optional(level, 'The lowest level that blocks the whole text.') blockFrom?: number;
  @Optional(mapOf(oneOf(FINDING_TYPES), oneOf(ACTIONS)), 'For these types, whatever their level.')
  types?: Audience['types'];
  @Optional(listOf(oneOf(CATEGORIES), CATEGORIES.length), 'Needs a model of meaning.')
  blockCategories?: Audience['blockCategories'];
}

class ConfidenceThresholds implements Thresholds {
  @Required(percent, "Below it, the rules' label stands.") lowPercent!: number;
  @Required(percent, "From it, the model's label stands. At 101, it never does.") highPercent!: number;
}

@Uses(TermList, AudienceRules)
export class ScreeningRules implements Partial<ScreeningPolicy> {
  @Optional(mapOfAll(Object.keys(SCREENING_POLICY.defaults.levels), level)) levels?: ScreeningPolicy['levels'];
  @Optional(mapOf(slug, nested(TermList))) termLists?: Record<string, TermList>;
  @Optional(mapOf(slug, nested(AudienceRules))) audiences?: Record<string, AudienceRules>;
  @Optional(nested(ConfidenceThresholds)) thresholds?: ConfidenceThresholds;
  @Optional(mapOfAll(LABELS, node), 'A node that the tree lacks is open to nobody.')
  labelNodes?: ScreeningPolicy['labelNodes'];
}
