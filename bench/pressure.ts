// How the embedded service answers at half its capacity, at three times it, and while one user is flooded.
import { parseArgs } from 'node:util';
import { measure, startCountersign } from './support/contenders.js';
import { type PacedResult, pacePayments, sendPayments } from './support/load.js';

const FLOOD_CONNECTIONS = 1_500;

const { values: options } = parseArgs({
  options: { seconds: { type: 'string', default: '15' }, users: { type: 'string', default: '10000' } },
});
const seconds = Number(options.seconds);

const contender = await startCountersign('embedded', {}, Number(options.users));
try {
  const { url, token, userIds } = contender;
  await measure(contender, seconds / 2);
  const { perSecond: capacity } = await measure(contender, seconds);
  const pace = (share: number): Promise<PacedResult> =>
    pacePayments(url, token, userIds.slice(1), seconds, Math.round(share * capacity));
  const results: Record<string, PacedResult> = {
    half: await pace(0.5),
    'three times': await pace(3),
    'half, straight after': await pace(0.5),
  };
  const flood = sendPayments(url, token, userIds.slice(0, 1), seconds, FLOOD_CONNECTIONS);
  results['a twentieth, beside a flood'] = await pace(0.05);
  const flooded = await flood;

  await contender.caughtUp();
  await contender.audit(Object.values(results).reduce((sum, { executed }) => sum + executed, flooded.executed));
  console.log(`Capacity ${Math.round(capacity)} payments a second; ${seconds} s at each share of it`);
  const rows = Object.entries(results).map(([offered, { medianMs, p99Ms, sentP99Ms, ...counts }]) => ({
    offered,
    ...counts,
    'median ms': Number(medianMs.toFixed(1)),
    'p99 ms': Number(p99Ms.toFixed(1)),
    'p99 once sent': Number(sentP99Ms.toFixed(1)),
  }));
  console.table(rows);
  console.log(`The flood, on ${FLOOD_CONNECTIONS} connections: ${flooded.executed} paid, ${flooded.errors} refused`);
} finally {
  await contender.stop();
}
