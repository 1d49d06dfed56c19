import type { Screening } from '#access/screening';
import { Errand, MEDICATION } from '../support/errand.js';
import { PIN } from '../support/payer.js';
import type { Service } from '../support/service.js';

export function tryScreen({ task, service: own }: Errand, text: string, audience = 'user', service = own) {
  return service.request<Screening>(service.keys.orchestrator, `POST /v1/tasks/${task.id}/screenings`, {
    text,
    audience,
  });
}

export async function screen(...args: Parameters<typeof tryScreen>) {
  const { status, body } = await tryScreen(...args);
  expect([status, body.detail]).toEqual([201, undefined]);
  return body;
}

export function give({ task, service }: Errand, values: unknown[], level?: number) {
  const body = { source: 'documents.contract', values, level };
  return service.call(service.keys.orchestrator, `POST /v1/tasks/${task.id}/given-values`, body);
}

/** A task that may read the sample user's medication, which is Loratadine 10 mg. It has not read it yet. */
export async function pharmacyErrand(service: Service) {
  const errand = await Errand.open(service, { purpose: 'medication_management' });
  await service.call(errand.user.token, 'POST /v1/me/factors', PIN);
  await errand.grant([MEDICATION], {}, { factor: PIN });
  return errand;
}
