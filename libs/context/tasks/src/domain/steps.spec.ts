import { MemoryStream } from '../../../../core/ledger/test/memory-stream.js';
import { readStep, recordStep, type Step, stepsSlice } from './steps.js';

const step: Step = {
  stepId: 'stp_1',
  taskId: 'tsk_1',
  kind: 'retrieval',
  sources: ['doc_2', 'doc_1'],
  model: 'small',
  sealed: 'sealed text',
  fingerprint: 'first',
};
const recorded = { type: 'TraceStepRecorded', ...step };
const empty = () => new MemoryStream([stepsSlice], 0);

it('records a step, also after its task has ended', () => {
  const ended = { type: 'TaskEnded', taskId: step.taskId };
  expect(recordStep.decide(empty().given(ended), step)).toEqual([recorded]);
});

it('records nothing for a retry, and refuses another step under the same key', () => {
  const stream = empty().given(recorded);
  expect(recordStep.decide(stream, { ...step, sealed: 'sealed again' })).toEqual([]);
  expect(recordStep.decide(stream, { ...step, fingerprint: 'other' })).toMatchObject({
    code: 'idempotency_key_reused',
  });
});

it('records every reading of a step with its reason, and refuses an unknown step', () => {
  const reading = { stepId: step.stepId, sealedReason: 'sealed reason' };
  const read = { type: 'TraceStepRead', ...reading };
  expect(readStep.decide(empty().given(recorded, read), reading)).toEqual([read]);
  expect(readStep.decide(empty(), reading)).toMatchObject({ code: 'trace_step_not_found' });
});
