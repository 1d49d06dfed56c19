import { randomUUID } from 'node:crypto';
import type { Origin } from './domain/decider.js';

/** A W3C trace id. It starts with the time, which keeps inserts into the trail's index close together. */
export function newTraceId(): string {
  const random = randomUUID();
  return Date.now().toString(16).padStart(12, '0') + random.slice(0, 8) + random.slice(24);
}

/** The origin of what the service does by itself, such as a job. */
export function systemOrigin(name: string, traceId: string = newTraceId()): Origin {
  return { actor: [{ role: 'system', id: name }], traceId };
}
