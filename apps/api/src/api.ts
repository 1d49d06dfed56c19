import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Links } from '#context/identity';
import type { Settings } from '#core/settings';
import type { Stores } from '#core/stores';
import { Health, Intake } from '#oversight/operations';
import { type Duties, runProcess, ServerModule, type Overrides } from '#server';
import { CONTROLLERS } from './controllers.js';
import { AccessGuard } from './http/access.js';
import { AdmissionGuard } from './http/admission.js';
import { Cookies } from './http/cookies.js';
import { createAdapter } from './http/fastify.js';
import { ProblemFilter } from './http/problems.js';
import { serveMetrics, tracingGuards } from './http/telemetry.js';
import { ValidatingPipe } from './http/validation.js';
import { serveDocs } from './openapi.js';
import { servePages } from './pages.js';

@Module({ controllers: CONTROLLERS, providers: [AccessGuard, AdmissionGuard, Cookies] })
class ApiModule {}

export async function createApi(
  stores: Stores,
  settings: Settings,
  overrides?: Overrides,
): Promise<NestFastifyApplication> {
  const root = { module: ApiModule, imports: [await ServerModule.over(stores, settings, overrides)] };
  const app = await NestFactory.create<NestFastifyApplication>(root, createAdapter(), {
    bodyParser: false,
    abortOnError: false,
  });
  app.useGlobalGuards(app.get(AccessGuard), ...tracingGuards(app), app.get(AdmissionGuard));
  app.useGlobalPipes(new ValidatingPipe());
  app.useGlobalFilters(new ProblemFilter());
  const intake = app.get(Intake);
  app.getHttpServer().on('connection', () => intake.noteConnection());
  serveMetrics(app);
  serveDocs(app);
  servePages(app);
  return app;
}

/** Serves until the process is told to stop. */
export function runApi(settings: Settings, duties: Duties, onReady: (url: string) => void): Promise<void> {
  return runProcess(settings, duties, async (stores) => {
    const { HOST, PORT, PUBLIC_URL } = settings.values;
    const app = await createApi(stores, settings);
    await app.listen(PORT, HOST);
    const url = await app.getUrl();
    app.get(Links).base = PUBLIC_URL ?? `http://localhost:${new URL(url).port}`;
    const drain = async (): Promise<void> => {
      await app.get(Health).drain();
      await app.getHttpAdapter().getInstance().close();
    };
    return { app, onReady: () => onReady(url), drain };
  });
}
