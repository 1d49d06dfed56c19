import { Refusal } from '#core/refusal';
import type { Decider, DomainEvent, Immutable, RecordedEvent, Slice, StreamView } from '../src/index.js';

/** A stream with no store behind it, for giving deciders a history and a clock. */
export class MemoryStream implements StreamView {
  private readonly recorded: RecordedEvent[] = [];
  private readonly states: Map<string, unknown>;

  constructor(
    private readonly slices: readonly Slice[],
    public now: number,
  ) {
    this.states = new Map(slices.map((slice) => [slice.name, slice.initial()]));
  }

  get nextRevision() {
    return this.recorded.length;
  }

  state<State>(slice: Slice<State, never>) {
    return this.states.get(slice.name) as Immutable<State>;
  }

  recall(key: string) {
    return this.recorded.filter(({ event }) => this.slices.some((slice) => slice.keysOf?.(event)?.includes(key)));
  }

  /** Events are applied as they would come back from a store, and states are cloned as a snapshot clones them. */
  given(...events: readonly DomainEvent[]) {
    const context = { at: this.now, command: 'Given', actor: [], traceId: '', writer: '' };
    for (const event of JSON.parse(JSON.stringify(events)) as DomainEvent[]) {
      for (const slice of this.slices) slice.evolve(this.states.get(slice.name), event, this.now);
      this.recorded.push({ event, revision: this.nextRevision, context });
    }
    for (const [name, state] of this.states) this.states.set(name, structuredClone(state));
    return this;
  }

  /** The types of the events decided, in order. A refusal is thrown. */
  run<Input>(decider: Decider<Input>, input: Input) {
    const decided = decider.decide(this, input);
    if (decided instanceof Refusal) throw decided;
    this.given(...decided);
    return decided.map(({ type }) => type);
  }
}

/** The code of the refusal that `work` throws. */
export function refusalOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
  return undefined;
}
