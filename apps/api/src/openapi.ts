import { type INestApplication, Module, type Type } from '@nestjs/common';
import { PARAMTYPES_METADATA, SELF_DECLARED_DEPS_METADATA } from '@nestjs/common/constants.js';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { describeValidation } from './http/request-schemas.js';

function describeApi(app: INestApplication): OpenAPIObject {
  const info = new DocumentBuilder()
    .setTitle('Countersign')
    .setDescription(
      'A model proposes; the rules decide; a person countersigns what matters. Amounts are whole minor units.',
    )
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'An API key, a task token or a user session' })
    .build();
  return describeValidation(SwaggerModule.createDocument(app, info, { operationIdFactory: (_, method) => method }));
}

@Module({})
class PreviewModule {}

function dependenciesOf(controller: Type): Type[] {
  const declared = (Reflect.getMetadata(PARAMTYPES_METADATA, controller) ?? []) as Type[];
  const injected = (Reflect.getMetadata(SELF_DECLARED_DEPS_METADATA, controller) ?? []) as { param: Type }[];
  return [...declared, ...injected.map(({ param }) => param)];
}

/** Builds the document without stores, for generating clients. Nest's preview mode constructs no provider. */
export async function describeControllers(controllers: Type[]): Promise<OpenAPIObject> {
  const providers = controllers.flatMap(dependenciesOf).map((provide) => ({ provide, useValue: {} }));
  const root = { module: PreviewModule, controllers, providers };
  return describeApi(await NestFactory.create(root, new FastifyAdapter(), { preview: true, logger: ['error'] }));
}

/** The document is built on the first request for it, which keeps it out of start-up. */
export function serveDocs(app: INestApplication): void {
  SwaggerModule.setup('docs', app, () => describeApi(app), {
    raw: ['json'],
    jsonDocumentUrl: 'openapi.json',
    customSiteTitle: 'Countersign API',
    // Otherwise the page asks an outside validator for a badge.
    swaggerOptions: { validatorUrl: null, defaultModelsExpandDepth: 0 },
  });
}
