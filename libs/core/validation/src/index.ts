export { listOf, mapOf, nested, refined, Uses } from './composites.js';
export { faultIn } from './faults.js';
export {
  amountMinor,
  anyList,
  anyObject,
  currency,
  date,
  documentId,
  flag,
  freeText,
  id,
  instant,
  integer,
  isObject,
  limitMinor,
  line,
  matching,
  node,
  nodeOrRoot,
  numberIn,
  oneOf,
  reason,
  satisfying,
  slug,
  timeZone,
} from './field-types.js';
export { type FieldType, Optional, Required } from './fields.js';
export { invalid, parse, parseQuery } from './parse.js';
