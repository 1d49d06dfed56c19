import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { BundleExporter } from '#oversight/notary';
import { BUNDLE_FILES, Fault, verifyBundle, VerifierKey } from '#core/proofs';
import { ensure, type Stage, styled } from './stage.js';

/** Exporting is a command and not a route, so this scene needs the services and a folder to write in. */
export async function tamperedExport(stage: Stage, services: INestApplicationContext, data: string): Promise<void> {
  stage.scene('An auditor checks the whole log offline, and catches one changed digit');
  const key = VerifierKey.parse((await stage.call<{ key: string }>(stage.keys.auditor, 'GET /v1/audit/key')).key);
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

  stage.say('Auditor', 'takes an export, and verifies it with nothing but the public key');
  const before = verdict();
  ensure(typeof before === 'string', 'the export would verify');
  stage.say('Countersign', `${styled('green', 'intact')}: ${before}`);

  stage.say('Insider', 'adds a digit to the amount of a payment in it');
  const file = join(folder, BUNDLE_FILES.commits);
  await writeFile(file, (await readFile(file, 'utf8')).replace(/^\{"type":"Executed".*?"amountMinor":/m, '$&1'));
  const after = verdict();
  ensure(after instanceof Fault, 'the changed export would fail');
  stage.say('Countersign', `${styled('red', 'not intact')}: ${after.message}`);
}
