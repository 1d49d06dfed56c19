import type { Type } from '@nestjs/common';
import { Refusal } from '#core/refusal';
import { faultsOf, MAX_FAULTS } from './faults.js';
import { converted, fieldsOf } from './fields.js';
import { isObject } from './field-types.js';

export function invalid(...faults: string[]): Refusal {
  const errors = faults.slice(0, MAX_FAULTS);
  return new Refusal('invalid', 'invalid_request', `${errors.join('; ')}.`, { errors });
}

/** Checks the input against the decorators of its class, and throws a refusal that lists what is wrong. */
export function parse<Dto extends object>(dto: Type<Dto>, plain: unknown): Dto {
  if (!isObject(plain)) throw invalid('The body must be a JSON object');
  const faults = faultsOf(dto, plain);
  if (faults.length > 0) throw invalid(...faults);
  return converted(dto, plain) as Dto;
}

export function parseQuery<Dto extends object>(dto: Type<Dto>, query: object): Dto {
  const fields = fieldsOf(dto);
  const read = ([name, text]: [string, unknown]): [string, unknown] => [
    name,
    typeof text === 'string' ? (fields.get(name)?.fromText?.(text) ?? text) : text,
  ];
  return parse(dto, Object.fromEntries(Object.entries(query).map(read)));
}
