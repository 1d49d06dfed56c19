import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { BundleExporter } from '#oversight/notary';
import { BUNDLE_FILES, Fault, verifyBundle, VerifierKey } from '#core/proofs';
import { ensure, type DemoClient, styled } from '../demo-client.js';

/** Exporting is a command and not a route, so this scenario needs the services and a folder to write in. */
export async function tamperedExport(demo: DemoClient, services: INestApplicationContext, data: string): Promise<void> {
  demo.scenario('An auditor checks the whole log offline, and catches one changed digit');
  const key = VerifierKey.parse((await demo.call<{ key: string }>(demo.keys.auditor, 'GET /v1/audit/key')).key);
  const folder = await mkdtemp(join(data, 'export-'));
  await services.get(BundleExporter).write({ folder });
  const verdict = (): string | Fault => {
    try {
      const { events, commits } = verifyBundle(folder, key);
      return `${events} events in ${commits} commits`;
    } catch (error) {
      if (error instanceof Fault) return error;
      throw error;
    }
  };

  demo.say('Auditor', 'takes an export, and verifies it with nothing but the public key');
  const before = verdict();
  ensure(typeof before === 'string', 'the export would verify');
  demo.say('Countersign', `${styled('green', 'intact')}: ${before}`);

  demo.say('Insider', 'adds a digit to the amount of a payment in it');
  const file = join(folder, BUNDLE_FILES.commits);
  await writeFile(file, (await readFile(file, 'utf8')).replace(/^\{"type":"Executed".*?"amountMinor":/m, '$&1'));
  const after = verdict();
  ensure(after instanceof Fault, 'the changed export would fail');
  demo.say('Countersign', `${styled('red', 'not intact')}: ${after.message}`);
}
