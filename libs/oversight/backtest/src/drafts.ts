import type { Type } from '@nestjs/common';
import { AccessRules } from '#access/consent';
import { invalid, parse } from '#core/validation';
import { PaymentRules } from '#spending/payments';
import type { TriedKind } from './policy-testers.js';

const SECTIONS: Readonly<Record<TriedKind, Type<object>>> = { payments: PaymentRules, access: AccessRules };

/** A draft, from a request or from a file, is held to the same form as a PUT of its policy. */
export function parseDraft(kind: TriedKind, plain: object): object {
  const sections = parse(SECTIONS[kind], plain);
  if (Object.keys(sections).length === 0) throw invalid('The draft has no section');
  return sections;
}
