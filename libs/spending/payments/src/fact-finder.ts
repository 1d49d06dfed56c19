import { Injectable } from '@nestjs/common';
import { Directory, ServiceState } from '#context/directory';
import { userKeyOfId } from '#core/ledger';
import type { Money } from '#core/money';
import { type RolloutTarget, Policies, type PolicyVersion } from '#context/policy';
import { EXTERNAL_ACCOUNT, Providers } from '#spending/providers';
import type { Intent } from './domain/events.js';
import { PAYMENT_POLICY, type PaymentPolicy } from './domain/policy.js';
import { type Facts, RULES_VERSION } from './domain/rules.js';

/** Gathers what the rules need from the organisation's configuration. Refuses when that is stale, or paused. */
@Injectable()
export class FactFinder {
  private readonly accounts: Facts['providers'];

  constructor(
    private readonly directory: Directory,
    private readonly policies: Policies,
    private readonly providers: Providers,
    private readonly serviceState: ServiceState,
  ) {
    this.accounts = Object.fromEntries(
      [...providers.all, EXTERNAL_ACCOUNT].map(({ name, account, sandbox }) => [name, { account, sandbox }]),
    );
  }

  policyFor(party: RolloutTarget): PolicyVersion<PaymentPolicy> {
    return this.policies.current(PAYMENT_POLICY, party);
  }

  /** For a decision about a refund. The approval threshold is a control on staff, so gradual rollouts do not apply. */
  get policyUnlessPaused(): PolicyVersion<PaymentPolicy> {
    this.serviceState.admit();
    return this.policies.current(PAYMENT_POLICY);
  }

  about({ paymentId, merchantId, agentId, amountMinor, currency }: Intent, userKey = userKeyOfId(paymentId)): Facts {
    const merchant = this.directory.merchants.current.get(merchantId);
    const agent = this.directory.agents.current.get(agentId);
    return {
      rules: RULES_VERSION,
      voidBefore: this.serviceState.admit().voidBefore,
      policy: this.policyFor({ userKey, agentId }),
      merchant: merchant && {
        version: merchant.version,
        category: merchant.category,
        trusted: merchant.trusted,
        irreversible: merchant.irreversible,
        blocked: merchant.blocked,
        accounts: merchant.accounts,
      },
      agent: agent && { version: agent.version, enabled: agent.enabled },
      providers: this.accountsFor({ amountMinor, currency }),
      defaultRoute: this.providers.defaultRoute,
    };
  }

  private accountsFor(money: Money): Facts['providers'] {
    let { accounts } = this;
    for (const provider of this.providers.all) {
      const { name, account, sandbox } = provider;
      const cannotCharge = provider.checkAmount(money)?.code;
      if (cannotCharge !== undefined) accounts = { ...accounts, [name]: { account, sandbox, cannotCharge } };
    }
    return accounts;
  }
}
