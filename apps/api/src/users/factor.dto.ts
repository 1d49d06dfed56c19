import {
  FACTOR_TYPES,
  type FactorType,
  type NewFactor,
  type PasskeyAnswer,
  type Proof,
  type TotpSetup,
} from '#context/identity';
import {
  anyObject,
  type FieldType,
  isObject,
  line,
  matching,
  nested,
  oneOf,
  Optional,
  refined,
  Required,
  satisfying,
} from '#core/validation';
import { Always, Nullable, Sometimes } from '../http/replies.js';

const ANSWERS = { pin: 'pin', totp: 'code', passkey: 'credential' } as const;

/** Browsers add fields of their own to a credential, so a class with a closed list of fields would refuse it. */
export const passkeyAnswer: FieldType = satisfying(
  anyObject.schema,
  'a PublicKeyCredential as JSON, with its id and response',
  (value) => isObject(value) && typeof value.id === 'string' && isObject(value.response),
);

class FactorProof implements Proof {
  @Required(oneOf(FACTOR_TYPES)) type!: FactorType;
  @Optional(matching(/^[0-9]{4,12}$/, 'text of 4 to 12 digits'), 'With the type `pin`.') pin?: string;
  @Optional(matching(/^[0-9]{6}$/, 'text of 6 digits'), 'With the type `totp`.') code?: string;
  @Optional(passkeyAnswer, "With the type `passkey`: the browser's PublicKeyCredential, as JSON.")
  credential?: PasskeyAnswer;
}

/** A missing answer is a validation error, so that it does not use up one of the user's attempts. */
export function missingAnswer(given: Proof): string | undefined {
  const name = ANSWERS[given.type];
  return given[name] ? undefined : `${name} is required for the type ${given.type}`;
}

const proof: FieldType = refined(
  nested(FactorProof),
  (given: Proof) => `.${missingAnswer(given) ?? ''}`,
  (given) => missingAnswer(given) === undefined,
);

export class WithFactor {
  @Optional(proof, "The user's passkey, PIN or authenticator code, where the step needs one.") factor?: FactorProof;
}

export class FactorEnrolment extends FactorProof implements NewFactor {
  @Optional(line(500), 'With the type `totp`: the `setup` that you were given.') setup?: string;
  @Optional(proof, 'An enrolled factor. Only a first enrolment, from a fresh session, does without.')
  factor?: FactorProof;
}

export class EnrolledFactor {
  @Always('string') id!: string;
  @Always(FACTOR_TYPES) type!: FactorType;
  @Sometimes('time', 'Of a passkey, in a list.') enrolledAt?: string;
  @Sometimes('time', 'Of a passkey, in a list.') usedAt?: string;
}

export class AuthenticatorSetup implements TotpSetup {
  @Always('string', 'In base32.') secret!: string;
  @Always('string', 'For a QR code.') uri!: string;
  @Always('string', 'Hand it back with a first code, within 15 minutes.') setup!: string;
}

export class FactorReset {
  @Nullable('time', 'When a new factor can be enrolled. Null unless a reset is cooling off.')
  effectiveAt!: string | null;
}
