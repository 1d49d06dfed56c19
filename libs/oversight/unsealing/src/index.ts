export { AnswerUnsealing, RequestUnsealing } from './commands/approvals.js';
export { ReadUnsealedTrace, SealedReads } from './commands/reading.js';
export { UNSEALING_STATUSES, type UnsealingStatus } from './domain/unsealing.js';
export { type UnsealingRequest, Unsealings, type UnsealingView } from './queries/unsealings.js';
export type { SealedItem } from './sealed-fields.js';
export { UnsealingModule } from './unsealing.module.js';
