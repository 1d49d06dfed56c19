import { continues, EMPTY_HEAD, type EventLog, headAfter, type StoredCommit } from '#core/event-log';
import { parseCommit, type RecordedCommit, type Slice } from '#core/ledger';
import { PolicyHistory } from '#context/policy';
import { Features } from '#core/features';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { PastStream } from './past-stream.js';
import { type Discrepancy, redecide, type ReplayRules } from './redecide.js';
import { streamsIn } from './streams.js';

const DEFAULT_MAX_FINDINGS = 100;

export interface Finding extends Discrepancy, Partial<Pick<StoredCommit, 'stream' | 'revision' | 'position'>> {
  readonly command?: string;
  readonly at?: string;
  readonly traceId?: string;
}

export interface ReplayReport {
  /** The end of the log when the replay began. */
  readonly position: number;
  streams: number;
  commits: number;
  events: number;
  /** How many commits each command has. */
  readonly commands: Record<string, number>;
  /** How many findings there are. `findings` has only the first. */
  faults: number;
  readonly findings: Finding[];
}

interface ReplayOptions {
  /** Every stream by default. */
  readonly stream?: string;
  readonly maxFindings?: number;
}

/** Decides every recorded command again, a stream at a time. It reads the log and nothing else, and writes nothing. */
export async function replay(
  log: EventLog,
  { slices, deciders }: Pick<Features, 'slices' | 'deciders'>,
  options: ReplayOptions = {},
): Promise<ReplayReport> {
  // The position is read first, so that the history has every version that a commit up to the position can name.
  const position = await log.lastPosition();
  const rules = { history: await PolicyHistory.read(log), deciders };
  const run = new Replay(log, slices, rules, position, options.maxFindings);
  if (options.stream === undefined) await run.everyStream();
  else await run.stream(options.stream);
  if (options.stream !== undefined && run.report.commits === 0) throw notFound('stream');
  return run.report;
}

class Replay {
  readonly report: ReplayReport;

  constructor(
    private readonly log: EventLog,
    private readonly slices: readonly Slice[],
    private readonly rules: ReplayRules,
    position: number,
    private readonly maxFindings: number = DEFAULT_MAX_FINDINGS,
  ) {
    const commands = Object.create(null) as ReplayReport['commands'];
    this.report = { position, streams: 0, commits: 0, events: 0, commands, faults: 0, findings: [] };
  }

  async everyStream(): Promise<void> {
    let inLog = 0;
    const range = { afterPosition: 0, untilPosition: this.report.position };
    for await (const name of streamsIn(this.log, range, (count) => (inLog += count))) await this.stream(name);
    const missed = inLog - this.report.commits;
    if (missed !== 0)
      this.note({ kind: 'broken_chain', detail: `${missed} commits belong to streams whose first commit is missing.` });
  }

  async stream(name: string): Promise<void> {
    const stream = new PastStream(name, this.slices);
    let head = EMPTY_HEAD;
    const visit = (stored: StoredCommit): boolean => {
      if (stored.position > this.report.position) return false;
      if (!continues(head, stored))
        this.note({ kind: 'broken_chain', detail: 'It was altered, or does not follow the commit before it.' }, stored);
      head = headAfter(stored);
      this.commit(stream, stored);
      return true;
    };
    await stream.walk(this.log, visit, () => this.report.streams++);
  }

  /** The stream goes on with what was recorded, so that one wrong decision does not make all after it look wrong. */
  private commit(stream: PastStream, stored: StoredCommit): void {
    const { report } = this;
    report.commits++;
    report.events += stored.eventCount;
    try {
      const commit = parseCommit(stored);
      const { context, events } = commit;
      report.commands[context.command] = (report.commands[context.command] ?? 0) + 1;
      stream.enter(context);
      const fault = redecide(stream, commit, this.rules);
      if (fault) this.note(fault, stored, commit.context);
      stream.append(events);
    } catch (error) {
      this.note({ kind: 'failed', detail: `It cannot be read: ${String(error)}` }, stored);
    }
  }

  private note(fault: Discrepancy, stored?: StoredCommit, context?: RecordedCommit['context']): void {
    if (this.report.faults++ >= this.maxFindings) return;
    const place = stored && { stream: stored.stream, revision: stored.revision, position: stored.position };
    const origin = context && { command: context.command, at: toIso(context.at), traceId: context.traceId };
    this.report.findings.push({ ...fault, ...place, ...origin });
  }
}
