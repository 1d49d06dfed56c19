import type { Type } from '@nestjs/common';
import {
  AccessExpiry,
  PaymentExpiry,
  erasureFeature,
  ErasureRules,
  hindsightFeature,
  proofsFeature,
  Traces,
  Trail,
  trailProjection,
} from '#audit';
import { Connectors, linksErasure, linksSlice } from '#connectors';
import { ACCESS_POLICY, consentProjection, consentServices, consentSlices } from '#consent';
import { Directory, directorySlices, type ErasureHook, Operations, type Purger, Users } from '#directory';
import { journalFeature, reconciliationFeature } from '#finance';
import { identityErasure, identityServices, identitySlices } from '#identity';
import type { Job } from '#jobs';
import type { Projection, Slice } from '#ledger';
import { operationsServices, operationsSlices } from '#operations';
import {
  PAYMENT_POLICY,
  paymentJobs,
  paymentProjections,
  paymentsErasure,
  paymentServices,
  paymentSlices,
} from '#payments';
import { Policies, type PolicyKind, policySlice } from '#policy';
import { screeningFeature } from '#screening';
import { stepsSlice, taskServices, tasksSlice } from '#tasks';
import { Backtests } from './backtests.js';
import { webhooksFeature } from '#webhooks';
import { ArchiveJob } from './archiving.js';

/** What a lib adds to the service. The ledger and the runners know the libs only through this. */
export interface Feature {
  readonly slices?: readonly Slice[];
  readonly projections?: readonly Projection[];
  readonly services?: readonly Type[];
  readonly jobs?: readonly Type<Job>[];
  readonly erasure?: readonly ErasureHook[];
  /** Services that keep something of a user outside the log, and delete it when the user is erased. */
  readonly purgers?: readonly Type<Purger>[];
  readonly policies?: readonly PolicyKind<object>[];
}

const FEATURES: readonly Feature[] = [
  { slices: directorySlices, services: [Directory, Users, Operations] },
  { slices: identitySlices, erasure: [identityErasure], services: identityServices },
  { slices: [policySlice], services: [Policies] },
  { slices: [linksSlice], services: [Connectors], erasure: [linksErasure] },
  { slices: [tasksSlice, stepsSlice], services: taskServices },
  {
    slices: paymentSlices,
    projections: paymentProjections,
    services: paymentServices,
    jobs: paymentJobs,
    erasure: [paymentsErasure],
    policies: [PAYMENT_POLICY],
  },
  screeningFeature,
  { slices: consentSlices, projections: [consentProjection], services: consentServices, policies: [ACCESS_POLICY] },
  journalFeature,
  reconciliationFeature,
  webhooksFeature,
  erasureFeature,
  { projections: [trailProjection], services: [Traces, Trail] },
  proofsFeature,
  hindsightFeature,
  { services: [Backtests] },
  { slices: operationsSlices, services: operationsServices },
  { jobs: [ArchiveJob, AccessExpiry, PaymentExpiry] },
];

export function registered<Kind extends keyof Feature>(kind: Kind): NonNullable<Feature[Kind]>[number][] {
  return FEATURES.flatMap((feature): readonly NonNullable<Feature[Kind]>[number][] => feature[kind] ?? []);
}

export const erasureRules = new ErasureRules(registered('erasure'));
