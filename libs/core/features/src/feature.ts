import { applyDecorators, Module, type ModuleMetadata, SetMetadata, type Type } from '@nestjs/common';
import type { Migrations } from '#core/database';
import type { Job } from '#core/jobs';
import type { Decider, Slice } from '#core/ledger';
import type { Projection } from '#core/projections';
import type { ErasureHook, Purger } from './erasure-hook.js';
import type { SealedField } from './sealed-field.js';

const PARTS = Symbol('parts');

/** What a feature adds to the ledger. Replay and the projection thread read it without starting any service. */
export interface FeatureParts {
  readonly slices?: readonly Slice[];
  /** The ledger runs no other decider, so replay can find each one that the log names. */
  readonly deciders?: readonly Decider<never>[];
  /** For deciders that are built from the parts of every feature, as an erasure's are. */
  readonly decidersFrom?: readonly ((features: Features) => readonly Decider<never>[])[];
  readonly projections?: readonly Projection[];
  readonly jobs?: readonly Type<Job>[];
  readonly sealedFields?: readonly SealedField[];
  /** Tables for what the log cannot give back. Unlike read models, they are never rebuilt. */
  readonly durableTables?: readonly { store: 'vault' | 'sandbox'; name: string; migrations: Migrations }[];
  /** Each is published with its defaults at the first start. */
  readonly policies?: readonly { name: string; defaults: object }[];
  readonly erasure?: readonly ErasureHook[];
  readonly purgers?: readonly Type<Purger>[];
}

type Part<Kind extends keyof FeatureParts> = NonNullable<FeatureParts[Kind]>[number];

/** Makes a class a Nest module, and records its parts. Its command handlers and jobs become its providers. */
export function Feature(feature: ModuleMetadata & FeatureParts & { handlers?: readonly Type[] }): ClassDecorator {
  const { imports, providers = [], exports, handlers = [], jobs = [] } = feature;
  return applyDecorators(
    Module({ imports, providers: [...providers, ...handlers, ...jobs], exports }),
    SetMetadata(PARTS, feature),
  );
}

/** The parts of a list of feature modules, in the list's order. */
export class Features {
  readonly slices: readonly Slice[];
  /** By their names in the log. */
  readonly deciders = new Map<string, Decider<unknown>>();
  private readonly sealed: ReadonlyMap<string, SealedField>;

  constructor(readonly modules: readonly Type[]) {
    this.slices = this.all('slices');
    this.sealed = new Map(this.all('sealedFields').map((sealed) => [`${sealed.event}.${sealed.field}`, sealed]));
    for (const decider of [...this.all('deciders'), ...this.all('decidersFrom').flatMap((build) => build(this))]) {
      if (this.deciders.has(decider.name)) throw new Error(`Two deciders are named ${decider.name}`);
      this.deciders.set(decider.name, decider);
    }
  }

  all<Kind extends keyof FeatureParts>(kind: Kind): Part<Kind>[] {
    return this.modules.flatMap(
      (module): readonly Part<Kind>[] => (Reflect.getMetadata(PARTS, module) as FeatureParts)[kind] ?? [],
    );
  }

  sealedField(event: string, field: string): SealedField | undefined {
    return this.sealed.get(`${event}.${field}`);
  }
}
