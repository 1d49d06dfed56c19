import { Settings } from '#core/settings';
import { archiveStoreOf } from './archive-store.js';

const S3 = {
  ARCHIVE_S3_URL: 'http://127.0.0.1/ledger',
  ARCHIVE_S3_ACCESS_KEY_ID: 'id',
  ARCHIVE_S3_SECRET_ACCESS_KEY: 'hunter2',
};
const CLUSTER = { EVENT_LOG_URL: 'postgres://127.0.0.1/a', DATABASE_URL: 'postgres://127.0.0.1/a' };

it.each([
  [{ DATA_DIR: '/data' }, '/data/archive'],
  [{ ARCHIVE_DIR: '/cold' }, '/cold'],
  [S3, S3.ARCHIVE_S3_URL],
  [CLUSTER, undefined],
])('finds the archive of %j', (environment, location) => {
  expect(archiveStoreOf(new Settings(environment))?.location).toBe(location);
});

it.each([
  [{ ...S3, ARCHIVE_DIR: '/cold' }, 'cannot both be set'],
  [{ ...S3, ARCHIVE_S3_SECRET_ACCESS_KEY: '' }, 'must be set together'],
  [{ ...S3, ARCHIVE_S3_URL: '' }, 'must be set together'],
  [{ ...S3, ARCHIVE_S3_URL: 's3://ledger' }, "must be the bucket's URL"],
  [{ ...S3, ARCHIVE_S3_URL: 'ledger' }, "must be the bucket's URL"],
  [{ ...S3, ARCHIVE_S3_URL: 'http://id:hunter2@127.0.0.1/ledger' }, 'must have no credentials'],
])('refuses %j', (environment, fault) => {
  expect(() => archiveStoreOf(new Settings(environment))).toThrow(new RegExp(`^(?!.*hunter2).*${fault}`, 's'));
});
