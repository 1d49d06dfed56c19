import { sourceFailed, tooMuchData } from '../failures.js';
import type { Bundle, Resource } from './resources.js';

export const MAX_PAGES = 100;
export const MAX_ANSWER_BYTES = 16 * 2 ** 20;

export interface FhirServer {
  /** The service's base, without a trailing slash. */
  readonly url: string;
  readonly token?: string;
}

/** The requests of one read, which share its deadline and its allowance of bytes. */
export class FhirClient {
  private bytesLeft = MAX_ANSWER_BYTES;

  constructor(
    private readonly server: FhirServer,
    private readonly signal: AbortSignal,
  ) {}

  async patient(id: string): Promise<Resource[]> {
    const response = await this.get(new URL(`${this.server.url}/Patient/${id}`));
    if (response.status !== 404 && response.status !== 410) return [(await this.json(response)) as Resource];
    await response.body?.cancel();
    return [];
  }

  /** The resources of every page. */
  async search(resourceType: string, parameters: URLSearchParams): Promise<Resource[]> {
    const resources: Resource[] = [];
    let url = new URL(`${this.server.url}/${resourceType}?${parameters.toString()}`);
    for (let page = 0; page < MAX_PAGES; page++) {
      const { resourceType: answered, entry = [], link } = (await this.json(await this.get(url))) as Bundle;
      if (answered !== 'Bundle') throw sourceFailed('fhir', 'answered a search with something other than a Bundle');
      for (const { resource } of entry) {
        if (resource?.issue?.some(({ severity }) => severity === 'error' || severity === 'fatal'))
          throw sourceFailed('fhir', 'reported an error in its search');
        if (resource) resources.push(resource);
      }
      const next = link?.find(({ relation }) => relation === 'next')?.url;
      if (next === undefined) return resources;
      const { origin } = url;
      url = new URL(next, url);
      // The token goes with every request, so the server may not choose who gets it.
      if (url.origin !== origin) throw sourceFailed('fhir', 'linked its next page to another origin');
    }
    throw tooMuchData('fhir', `${MAX_PAGES} pages`);
  }

  private get(url: URL): Promise<Response> {
    const { token } = this.server;
    return fetch(url, {
      headers: { accept: 'application/fhir+json', ...(token !== undefined && { authorization: `Bearer ${token}` }) },
      redirect: 'manual',
      signal: this.signal,
    });
  }

  private async json({ ok, status, body }: Response): Promise<unknown> {
    if (!ok || !body) {
      await body?.cancel();
      throw sourceFailed('fhir', `answered with status ${status}`);
    }
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, next) => {
        this.bytesLeft -= chunk.length;
        if (this.bytesLeft < 0) throw tooMuchData('fhir', `${MAX_ANSWER_BYTES / 2 ** 20} MiB`);
        next.enqueue(chunk);
      },
    });
    return new Response(body.pipeThrough(counted)).json();
  }
}
