import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import type { AlipaySdk } from 'alipay-sdk';
import { z } from 'zod';
import { Refusal } from '#core/refusal';
import type { BillRequest, BillResult } from '../records.js';
import { NoAnswer, noAnswerFor } from '../remote.js';
import { BusinessError, businessError, call, read } from './api.js';

const MAX_BILL_BYTES = 256 * 1024 * 1024;
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const MAX_REDIRECTS = 3;

const link = z.object({ bill_download_url: z.url({ protocol: /^https?$/ }).nullish() });

/** A bill is unsigned, so only TLS vouches for it. The API's own origin is exempt: that is HTTPS, or on loopback. */
async function fetchSecurely(link: string, apiOrigin: string): Promise<Response> {
  const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
  let url = new URL(link);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.origin !== apiOrigin) url.protocol = 'https:';
    const response = await fetch(url, { signal, redirect: 'manual' });
    const location = response.headers.get('location');
    if (response.ok || location === null) return response;
    await response.body?.cancel();
    url = new URL(location, url);
    if (!/^https?:$/.test(url.protocol)) break;
  }
  throw new NoAnswer('bill_link_refused');
}

async function* download(
  open: () => Promise<Response>,
  maxBytes: number,
  total: { bytes: number },
): AsyncGenerator<Uint8Array> {
  try {
    const response = await open();
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new NoAnswer('bill_link_refused');
    }
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      total.bytes += chunk.length;
      if (total.bytes > maxBytes) {
        throw new Refusal('too_large', 'bill_too_large', `The bill is larger than ${maxBytes} bytes.`);
      }
      yield chunk;
    }
  } catch (error) {
    throw error instanceof Refusal || error instanceof NoAnswer ? error : noAnswerFor(undefined);
  }
}

/** Saves the day's trade bill as Alipay sends it: a ZIP of CSV files in GBK. */
export async function downloadBill(sdk: AlipaySdk, request: BillRequest): Promise<BillResult> {
  const { day, file, maxBytes = MAX_BILL_BYTES } = request;
  if (!z.iso.date().safeParse(day).success) {
    throw new Refusal('invalid', 'invalid_day', 'The day of a bill must be a date written as YYYY-MM-DD.');
  }
  const query = { bill_type: 'trade', bill_date: day, secure: 'true' };
  const reply = await call(sdk, 'data/dataservice/bill/downloadurl/query', { query }).catch(businessError);
  if (reply instanceof BusinessError) {
    if (reply.code === 'bill_not_exist') return { status: 'no_bill' };
    if (reply.code === 'no_bill_data') return { status: 'no_activity' };
    throw reply;
  }
  const url = read(link, reply).bill_download_url;
  if (!url) return { status: 'no_bill' };

  const partial = `${file}.${randomUUID()}.part`;
  const total = { bytes: 0 };
  const open = (): Promise<Response> => fetchSecurely(url, sdk.config.endpoint);
  try {
    // The bill names buyers.
    await writeFile(partial, download(open, maxBytes, total), { mode: 0o600 });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  return { status: 'downloaded', ...total };
}
