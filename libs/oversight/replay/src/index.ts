export { explainPayment, type Judgement, JUDGEMENTS, type LifeStep, type PaymentExplanation } from './explain.js';
export { Hindsight } from './hindsight.js';
export { PastStream } from './past-stream.js';
export { type Fault, FAULT_KINDS } from './redecide.js';
export { type Finding, replay, type ReplayReport } from './replay.js';
export { ReplayModule } from './replay.module.js';
export { type PolicySource, sceneOf } from './scenes.js';
export { streamsIn } from './streams.js';
export type { ConsentStanding, Moment, TaskStanding, UserState } from './user-state.js';
