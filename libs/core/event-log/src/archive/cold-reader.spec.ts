import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/support/scratch.js';
import { archiveAll, openTiered, upTo } from '../../test/archive-contract.js';
import { sampleLog } from '../../test/sample-log.js';
import { copyLog, FolderStore, openPruner } from '../index.js';

it('does not wait again for a store that has just timed out, and tries it afresh later', async () => {
  const folder = scratchFolder();
  const [url, store] = [`sqlite:${join(folder.path, 'log.db')}`, new FolderStore(join(folder.path, 'archive'))];
  const [model, log, pruner] = [await sampleLog(30), await openTiered(url, store), await openPruner(url)];
  await copyLog(model, log);
  await archiveAll(log, pruner, upTo(30));
  let now = 0;
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now);
  const get = jest.spyOn(store, 'get').mockImplementationOnce(() => {
    now += 20_000;
    return Promise.reject(new Error('Timed out'));
  });

  try {
    for (const read of [() => log.readAll(0, 30), () => log.readAll(0, 30), () => log.cold.check()])
      await expect(read()).rejects.toMatchObject({ code: 'archive_unavailable' });
    expect(get).toHaveBeenCalledTimes(1);

    now += 10_000;
    await log.cold.check();
    expect(await log.readAll(0, 30)).toEqual(await model.readAll(0, 30));
  } finally {
    clock.mockRestore();
    await Promise.all([model, log, pruner].map((each) => each.close()));
    folder.remove();
  }
});
