import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FolderStore, S3Store, type SegmentStore } from '#core/event-log';
import { Refusal } from '#core/refusal';
import type { Environment, Settings } from '#core/settings';

/** The default archive's folder, inside the data folder. */
const DEFAULT_ARCHIVE_FOLDER = 'archive';

const isBare = (text: string): boolean => {
  const url = URL.parse(text);
  return url === null || url.username + url.password + url.search + url.hash === '';
};

const storeEnvironment = z
  .object({
    ARCHIVE_DIR: z.string().optional(),
    ARCHIVE_S3_URL: z
      .url({ protocol: /^https?$/, error: "must be the bucket's URL, starting with https:// or http://" })
      .refine(isBare, 'must have no credentials, query or fragment')
      .optional(),
    ARCHIVE_S3_REGION: z.string().trim().default('us-east-1'),
    ARCHIVE_S3_ACCESS_KEY_ID: z.string().trim().default(''),
    ARCHIVE_S3_SECRET_ACCESS_KEY: z.string().trim().default(''),
  })
  .refine((env) => env.ARCHIVE_DIR === undefined || env.ARCHIVE_S3_URL === undefined, {
    path: ['ARCHIVE_DIR'],
    error: 'and ARCHIVE_S3_URL cannot both be set',
  })
  .refine(
    (env) =>
      [env.ARCHIVE_S3_ACCESS_KEY_ID, env.ARCHIVE_S3_SECRET_ACCESS_KEY].every(
        (part) => (part === '') === (env.ARCHIVE_S3_URL === undefined),
      ),
    {
      path: ['ARCHIVE_S3_URL'],
      error: 'must be set together with ARCHIVE_S3_ACCESS_KEY_ID and ARCHIVE_S3_SECRET_ACCESS_KEY',
    },
  );

/** The archive that the settings name. A cluster has no default, since no folder of one machine could serve it. */
export function archiveStoreOf(settings: Settings): SegmentStore | undefined {
  const env = settings.parse(storeEnvironment);
  const { DATA_DIR, EVENT_LOG_URL } = settings.values;
  if (env.ARCHIVE_S3_URL !== undefined) {
    return new S3Store({
      url: env.ARCHIVE_S3_URL,
      region: env.ARCHIVE_S3_REGION,
      accessKeyId: env.ARCHIVE_S3_ACCESS_KEY_ID,
      secretAccessKey: env.ARCHIVE_S3_SECRET_ACCESS_KEY,
    });
  }
  if (env.ARCHIVE_DIR !== undefined) return new FolderStore(env.ARCHIVE_DIR);
  return EVENT_LOG_URL === undefined ? new FolderStore(join(DATA_DIR, DEFAULT_ARCHIVE_FOLDER)) : undefined;
}

export function requireArchiveStore(settings: Settings): SegmentStore {
  const store = archiveStoreOf(settings);
  if (store) return store;
  const remedy = 'Set ARCHIVE_S3_URL, or ARCHIVE_DIR to a shared folder, here and on every instance.';
  throw new Refusal('invalid', 'archive_not_configured', `A cluster has no archive by default. ${remedy}`);
}

/** For a data folder that is moving to this cluster: it keeps its own archive if it has one, or else shares this one. */
export function archiveEnvironmentOfSource({ values, environment }: Settings): Environment {
  if (existsSync(join(values.DATA_DIR, DEFAULT_ARCHIVE_FOLDER))) return {};
  return Object.fromEntries(Object.keys(storeEnvironment.shape).map((name) => [name, environment[name]]));
}
