import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import type { Type } from '@nestjs/common';

// Reply classes only describe: each `implements` the view that a lib returns, so the compiler keeps the two alike.

type Shape =
  'string' | 'integer' | 'boolean' | 'time' | 'object' | readonly string[] | Type | { readonly list: Shape | 'any' };

function schemaOf(shape: Shape | 'any'): ApiPropertyOptions {
  if (shape === 'time') return { type: 'string', format: 'date-time' };
  if (shape === 'object' || shape === 'any') return { type: 'object', additionalProperties: true };
  if (typeof shape === 'string' || typeof shape === 'function') return { type: shape };
  if (!('list' in shape)) return { type: 'string', enum: [...shape] };
  return shape.list === 'any' ? { type: 'array', items: {} } : { ...schemaOf(shape.list), isArray: true };
}

export function Always(shape: Shape, description?: string): PropertyDecorator {
  return ApiProperty({ ...schemaOf(shape), description });
}

export function Sometimes(shape: Shape, description?: string): PropertyDecorator {
  return ApiProperty({ ...schemaOf(shape), description, required: false } as ApiPropertyOptions);
}

export function Nullable(shape: Shape, description?: string): PropertyDecorator {
  return ApiProperty({ ...schemaOf(shape), description, nullable: true });
}

export class Problem {
  @Always('string') type!: string;
  @Always('string') title!: string;
  @Always('integer') status!: number;
  @Always('string', 'Stable, for programs.') code!: string;
  @Always('string', 'The cause, for people.') detail!: string;
}

export class Actor {
  @Always('string') role!: string;
  @Always('string', 'The id of the API key or session.') id!: string;
  @Sometimes('string', 'Of a staff member who was signed in to the console.') name?: string;
}
