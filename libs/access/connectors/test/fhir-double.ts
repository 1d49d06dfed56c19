import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface AnyResource {
  resourceType: string;
  id: string;
  [name: string]: unknown;
}

/** A FHIR server on loopback that pages, and ignores every search parameter, as a lenient server may. */
export class FhirDouble {
  url = '';
  resources: AnyResource[] = [];
  pageSize = 3;
  readonly requests: { url: URL; authorization?: string }[] = [];
  /** Answers in the server's place. */
  override?: (response: ServerResponse) => void;
  private readonly server = createServer((request, response) => this.answer(request, response));

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/r4`;
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private answer(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url!, this.url);
    this.requests.push({ url, authorization: request.headers.authorization });
    if (this.override) {
      this.override(response);
      return;
    }
    const [, , type, id] = url.pathname.split('/');
    const all = this.resources.filter(
      ({ resourceType }) =>
        resourceType === type || (resourceType === 'Medication' && url.searchParams.has('_include')),
    );
    if (id !== undefined) {
      const found = all.find((resource) => resource.id === id);
      return void response.writeHead(found ? 200 : 404).end(JSON.stringify(found));
    }
    const start = Number(url.searchParams.get('offset'));
    const next = new URL(url);
    next.searchParams.set('offset', String(start + this.pageSize));
    const link = start + this.pageSize < all.length ? [{ relation: 'next', url: next.href }] : [];
    const entry = all.slice(start, start + this.pageSize).map((resource) => ({ resource }));
    response.end(JSON.stringify({ resourceType: 'Bundle', type: 'searchset', link, entry }));
  }
}

export const loinc = (code: string) => ({ coding: [{ system: 'http://loinc.org', code }] });

let count = 0;

export function observation(code: string, valueQuantity: object | undefined, fields: object = {}): AnyResource {
  return {
    resourceType: 'Observation',
    id: `o${++count}`,
    status: 'final',
    code: loinc(code),
    subject: { reference: 'Patient/p1' },
    effectiveDateTime: '2026-03-10T08:00:00Z',
    valueQuantity,
    ...fields,
  };
}
