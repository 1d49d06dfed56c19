import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Signer } from '#context/identity';
import { Health } from '#oversight/operations';
import { Operation } from './http/operation.js';
import { KeySet, Probe } from './health.dto.js';

@ApiTags('Service')
@Controller()
export class HealthController {
  constructor(
    private readonly health: Health,
    private readonly signer: Signer,
  ) {}

  @Get('healthz')
  @Operation({ summary: 'Check that the process is alive', roles: 'anyone', returns: Probe })
  checkAlive(): Probe {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Operation({ summary: 'Check that the instance can take commands', roles: 'anyone', returns: Probe })
  async checkReady(): Promise<Probe> {
    await this.health.requireReady();
    return { status: 'ok' };
  }

  @Get('.well-known/jwks.json')
  @Operation({ summary: 'Get the public keys of the tokens that this service signs', roles: 'anyone', returns: KeySet })
  getPublicKeys(): KeySet {
    return this.signer.publicKeys;
  }
}
