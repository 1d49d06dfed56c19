import { STEP_KINDS, type StepKind, type StepRequest, type StepView } from '#context/tasks';
import { freeText, line, listOf, oneOf, Optional, Required } from '#core/validation';
import type { TraceEvent } from '#oversight/trail';
import { Always, Sometimes } from '../http/replies.js';
import { RecordedEvent } from '../payments/payment.dto.js';

export class NewTraceStep implements StepRequest {
  @Required(oneOf(STEP_KINDS)) kind!: StepKind;
  @Optional(freeText(60_000), 'The query, the context, the selection prompt or the output. Stored sealed.')
  text?: string;
  @Optional(freeText(8_000), "The model's stated reason. Stored sealed.") reason?: string;
  @Optional(
    listOf(line(200), 200),
    'In order, the ids of what was retrieved, entered the context, was selected or is cited.',
  )
  sources?: string[];
  @Optional(line(200)) model?: string;
}

export class StepReading {
  @Required(line(500), 'Why you need to read it. It is recorded.') reason!: string;
}

export class TraceStep implements Required<StepView> {
  @Always('string') id!: string;
  @Always('string') taskId!: string;
  @Always(STEP_KINDS) kind!: StepKind;
  @Always({ list: 'string' }) sources!: string[];
  @Sometimes('string') model!: string;
  @Sometimes('string', 'Only through the route that records the reading.') text!: string;
  @Sometimes('string', 'Only through the route that records the reading.') reason!: string;
}

export class TracedEvent extends RecordedEvent implements TraceEvent {
  @Always('string') stream!: string;
}
