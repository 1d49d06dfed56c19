import { join } from 'node:path';
import { EMPTY_HEAD, headAfter, nextCommit, openEventLog, streamPages } from './index.js';
import { scratchFolder } from '../../../../test/support/scratch.js';

it('lets other work run between the pages of a long stream', async () => {
  const folder = scratchFolder();
  const log = await openEventLog(`sqlite:${join(folder.path, 'log.db')}`);
  try {
    let head = EMPTY_HEAD;
    const commits = Array.from({ length: 501 }, (_, at) => {
      const commit = nextCommit('user-a', head, { at }, [{ type: 'Noted' }]);
      head = headAfter(commit);
      return commit;
    });
    await log.append(commits);
    const order: unknown[] = [];
    for await (const page of streamPages(log, 'user-a'))
      if (order.push(page.length) === 1) setImmediate(() => order.push('other work'));
    expect(order).toEqual([500, 'other work', 1]);
  } finally {
    await log.close().finally(folder.remove);
  }
});
