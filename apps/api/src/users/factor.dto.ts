import { FACTOR_TYPES, type FactorType, type PasskeyAnswer, type Proof } from '#context/identity';
import {
  anyObject,
  type FieldType,
  isObject,
  matching,
  nested,
  oneOf,
  Optional,
  refined,
  Required,
  satisfying,
} from '#core/validation';

const ANSWERS = { pin: 'pin', totp: 'code', passkey: 'credential' } as const;

/** Browsers add members of their own, so this is no class with a closed list of fields. */
export const passkeyAnswer: FieldType = satisfying(
  anyObject.schema,
  'a PublicKeyCredential as JSON, with its id and response',
  (value) => isObject(value) && typeof value.id === 'string' && isObject(value.response),
);

export class FactorProof implements Proof {
  @Required(oneOf(FACTOR_TYPES)) type!: FactorType;
  @Optional(matching(/^[0-9]{4,12}$/, 'text of 4 to 12 digits'), 'With the type `pin`.') pin?: string;
  @Optional(matching(/^[0-9]{6}$/, 'text of 6 digits'), 'With the type `totp`.') code?: string;
  @Optional(passkeyAnswer, "With the type `passkey`: the browser's PublicKeyCredential, as JSON.")
  credential?: PasskeyAnswer;
}

/** Checked here, so that leaving the answer out is a 400 rather than one of the user's attempts. */
export function missingAnswer(given: Proof): string | undefined {
  const name = ANSWERS[given.type];
  return given[name] ? undefined : `${name} is required for the type ${given.type}`;
}

export const proof: FieldType = refined(
  nested(FactorProof),
  (given: Proof) => `.${missingAnswer(given) ?? ''}`,
  (given) => missingAnswer(given) === undefined,
);

export class WithFactor {
  @Optional(proof, "The user's passkey, PIN or authenticator code, where the step needs one.") factor?: FactorProof;
}
