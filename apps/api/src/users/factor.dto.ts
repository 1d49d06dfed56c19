import { FACTOR_TYPES, type FactorType, type Proof } from '#identity';
import { type Kind, matching, oneOf } from '../http/kinds.js';
import { nested, Optional, Required } from '../http/validation.js';

export class FactorProof implements Proof {
  @Required(oneOf(FACTOR_TYPES)) type!: FactorType;
  @Optional(matching(/^[0-9]{4,12}$/, 'text of 4 to 12 digits'), 'With the type `pin`.') pin?: string;
  @Optional(matching(/^[0-9]{6}$/, 'text of 6 digits'), 'With the type `totp`.') code?: string;
}

/** Checked here, so that leaving the answer out is a 400 rather than one of the user's attempts. */
export function missingAnswer({ type, pin, code }: Proof): string | undefined {
  const [name, answer] = type === 'pin' ? ['pin', pin] : ['code', code];
  return typeof answer === 'string' ? undefined : `${name} is required for the type ${type}`;
}

const shape = nested(FactorProof);

export const proof: Kind = {
  ...shape,
  fault: (value) => shape.fault(value) ?? missingAnswer(value as Proof)?.replace(/^/, '.'),
};

export class WithFactor {
  @Optional(proof, "The user's PIN or authenticator code, where the step needs one.") factor?: FactorProof;
}
