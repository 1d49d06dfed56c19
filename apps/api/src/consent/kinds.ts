import { ROOT } from '#access/consent';
import { freeText, type Kind, line, matching } from '../http/kinds.js';

const MAX_REASON_LENGTH = 1_000;

export const node: Kind = matching(
  /^(?=.{1,128}$)[A-Za-z][\w-]*(\.[\w-]+){0,7}$/,
  'a path such as health.vitals.steps, of at most 8 parts and 128 characters',
);

export const nodeOrRoot: Kind = {
  schema: { type: 'string' },
  fault: (value) => (value === ROOT ? undefined : node.fault(value)),
};

/** Often a file's path, so it may have spaces. */
export const documentId: Kind = line(1_024);

const text = freeText(MAX_REASON_LENGTH);

export const reason: Kind = {
  ...text,
  fault: (value) => text.fault(value) ?? (/\S/.test(value as string) ? undefined : ' must not be blank'),
};

export function numberIn(minimum: number, maximum: number): Kind {
  return {
    schema: { type: 'number', minimum, maximum },
    fault: (value) =>
      typeof value === 'number' && value >= minimum && value <= maximum
        ? undefined
        : ` must be a number from ${minimum} to ${maximum}`,
  };
}
