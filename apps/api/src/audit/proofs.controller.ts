import { Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  CheckpointStore,
  type CheckpointView,
  type ConsistencyView,
  type InclusionView,
  LogCheck,
  Notary,
  Proofs,
  Receipts,
  type VerificationStatus,
  VerifyLogNow,
  viewOfCheckpoint,
} from '#oversight/notary';
import { GRANT_ID, REQUEST_ID } from '#access/consent';
import type { Page } from '#core/database';
import { type Caller, type IdKind, ownerOf } from '#context/identity';
import { MANDATE_ID, PAYMENT_ID } from '#spending/payments';
import type { Receipt } from '#core/proofs';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import {
  AuditKey,
  ConsistencyProof,
  ConsistencyProofQuery,
  InclusionProof,
  InclusionProofQuery,
  LogCheckpoint,
  LogVerification,
  ReceiptQuery,
  SignedReceipt,
} from './proofs.dto.js';

const RECEIPT = {
  description: 'Save it as a file, and check it offline with `countersign audit verify`.',
  returns: SignedReceipt,
};

@ApiTags('Audit')
@Controller('v1')
export class ProofsController {
  constructor(
    private readonly notary: Notary,
    private readonly store: CheckpointStore,
    private readonly check: LogCheck,
    private readonly proofs: Proofs,
    private readonly receipts: Receipts,
    private readonly commands: CommandBus,
  ) {}

  @Get('audit/key')
  @Operation({ summary: 'Get the public key of checkpoints and receipts', roles: 'anyone', returns: AuditKey })
  async getAuditKey(): Promise<AuditKey> {
    return { key: (await this.notary.key()).verifier.toString() };
  }

  @Get('audit/checkpoints')
  @Operation({ summary: 'List the signed checkpoints, newest first', roles: ['auditor'], pageOf: LogCheckpoint })
  listCheckpoints(@Query() query: PageQuery): Promise<Page<CheckpointView>> {
    return this.store.list(query);
  }

  @Get('audit/checkpoints/latest')
  @Operation({
    summary: 'Get a checkpoint of the whole log',
    description: 'A new one is signed if the log has grown.',
    roles: ['auditor'],
    returns: LogCheckpoint,
  })
  async getLatestCheckpoint(): Promise<CheckpointView> {
    return viewOfCheckpoint((await this.notary.sign('wait')).checkpoint);
  }

  @Get('audit/proofs/inclusion')
  @Operation({ summary: 'Prove that a commit is in the log', roles: ['auditor'], returns: InclusionProof })
  proveInclusion(@Query() query: InclusionProofQuery): Promise<InclusionView> {
    return this.proofs.inclusion(query);
  }

  @Get('audit/proofs/consistency')
  @Operation({ summary: 'Prove that the log has only grown', roles: ['auditor'], returns: ConsistencyProof })
  proveConsistency(@Query() query: ConsistencyProofQuery): Promise<ConsistencyView> {
    return this.proofs.consistency(query);
  }

  @Get('audit/verification')
  @Operation({
    summary: "Get the result of the service's own check of its log",
    roles: ['auditor', 'admin'],
    returns: LogVerification,
  })
  getVerification(): Promise<VerificationStatus> {
    return this.check.status();
  }

  @Post('audit/verification')
  @Operation({
    summary: 'Check the next 8,192 commits of the log now',
    roles: ['auditor', 'admin'],
    returns: LogVerification,
  })
  verifyNow(@By() caller: Caller): Promise<VerificationStatus> {
    return this.commands.execute(new VerifyLogNow({}, caller));
  }

  @Get('payments/:id/receipt')
  @Operation({ summary: 'Get a receipt for a payment', roles: ['auditor', 'finance', 'user'], ...RECEIPT })
  getPaymentReceipt(@Path() id: string, @Query() query: ReceiptQuery, @By() caller: Caller): Promise<Receipt> {
    return this.receipt(id, PAYMENT_ID, query, caller);
  }

  @Get('mandates/:id/receipt')
  @Operation({ summary: 'Get a receipt for a mandate', roles: ['auditor', 'user'], ...RECEIPT })
  getMandateReceipt(@Path() id: string, @Query() query: ReceiptQuery, @By() caller: Caller): Promise<Receipt> {
    return this.receipt(id, MANDATE_ID, query, caller);
  }

  @Get('consent-requests/:id/receipt')
  @Operation({ summary: 'Get a receipt for a consent request', roles: ['auditor', 'user'], ...RECEIPT })
  getConsentRequestReceipt(@Path() id: string, @Query() query: ReceiptQuery, @By() caller: Caller): Promise<Receipt> {
    return this.receipt(id, REQUEST_ID, query, caller);
  }

  @Get('grants/:id/receipt')
  @Operation({ summary: 'Get a receipt for a grant', roles: ['auditor', 'user'], ...RECEIPT })
  getGrantReceipt(@Path() id: string, @Query() query: ReceiptQuery, @By() caller: Caller): Promise<Receipt> {
    return this.receipt(id, GRANT_ID, query, caller);
  }

  private receipt(id: string, kind: IdKind, { since }: ReceiptQuery, caller: Caller): Promise<Receipt> {
    ownerOf(id, kind, caller);
    return this.receipts.of(id, 'wait', since === undefined ? [] : [since]);
  }
}
