import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Signer } from '#identity';
import { Configuration } from '#ledger';
import { unavailable } from '#refusal';
import { Operation } from './http/operation.js';
import { Always } from './http/replies.js';

class Health {
  @Always(['ok']) status!: 'ok';
}

class KeySet {
  @Always({ list: 'object' }) keys!: object[];
}

@ApiTags('Service')
@Controller()
export class HealthController {
  constructor(
    private readonly configuration: Configuration,
    private readonly signer: Signer,
  ) {}

  @Get('healthz')
  @Operation({ summary: 'Check that the process is alive', roles: 'anyone', returns: Health })
  checkAlive(): Health {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Operation({ summary: 'Check that the instance can take commands', roles: 'anyone', returns: Health })
  checkReady(): Health {
    if (!this.configuration.isCurrent) throw unavailable('not_ready', 'This instance cannot read the event log.');
    return { status: 'ok' };
  }

  @Get('.well-known/jwks.json')
  @Operation({ summary: 'Get the public keys of the tokens that this service signs', roles: 'anyone', returns: KeySet })
  getPublicKeys(): KeySet {
    return this.signer.publicKeys;
  }
}
