import { FACTOR_TYPES, type FactorType, type PasskeyAnswer, type Proof } from '#context/identity';
import { isObject, type Kind, matching, oneOf } from '../http/kinds.js';
import { nested, Optional, Required } from '../http/validation.js';

const ANSWERS = { pin: 'pin', totp: 'code', passkey: 'credential' } as const;

/** Browsers add members of their own, so this is no class with a closed list of fields. */
export const passkeyAnswer: Kind = {
  schema: { type: 'object', additionalProperties: true },
  fault: (value) =>
    isObject(value) && typeof value.id === 'string' && isObject(value.response)
      ? undefined
      : ' must be a PublicKeyCredential as JSON, with its id and response',
};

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

const shape = nested(FactorProof);

export const proof: Kind = {
  ...shape,
  fault: (value) => shape.fault(value) ?? missingAnswer(value as Proof)?.replace(/^/, '.'),
};

export class WithFactor {
  @Optional(proof, "The user's passkey, PIN or authenticator code, where the step needs one.") factor?: FactorProof;
}
