import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';

export function describeApi(app: INestApplication): OpenAPIObject {
  const info = new DocumentBuilder()
    .setTitle('Countersign')
    .setDescription(
      'A model proposes; the rules decide; a person countersigns what matters. Amounts are whole minor units.',
    )
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'An API key, or a user session' })
    .build();
  return SwaggerModule.createDocument(app, info, { operationIdFactory: (_, method) => method });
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
