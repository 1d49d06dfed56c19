import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Backend } from './backend.js';
import { LocalModel } from './local-model.js';

const folderOrName = z.string().transform((model) => (existsSync(model) ? resolve(model) : model));
const isOnThisMachine = (url: string): boolean =>
  /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(URL.canParse(url) ? new URL(url).hostname : 'localhost');

export const modelEnvironment = z
  .object({
    SCREENING_MODEL_URL: z.url({ protocol: /^https?$/ }).optional(),
    SCREENING_MODEL: z.string().max(200).default('default'),
    SCREENING_MODEL_KEY: z.string().optional(),
    SCREENING_MODEL_ELSEWHERE: z.stringbool().default(false),
    SCREENING_ONNX_ENTITIES: folderOrName.optional(),
    SCREENING_ONNX_MEANING: folderOrName.optional(),
    SCREENING_ONNX_RUNTIME: z
      .string()
      .transform((folder) => resolve(folder))
      .optional(),
    SCREENING_ONNX_THREADS: z.coerce.number().int().min(1).max(64).default(1),
    SCREENING_VETOES_ORDERS: z.stringbool().default(false),
    SCREENING_TIMEOUT_MS: z.coerce.number().int().min(1).max(120_000).default(5_000),
  })
  .refine(
    (env) => !env.SCREENING_MODEL_URL || env.SCREENING_MODEL_ELSEWHERE || isOnThisMachine(env.SCREENING_MODEL_URL),
    {
      path: ['SCREENING_MODEL_URL'],
      error: 'is not on this machine. To send unscreened text there, set SCREENING_MODEL_ELSEWHERE=true',
    },
  )
  .refine((env) => !env.SCREENING_MODEL_URL || !(env.SCREENING_ONNX_ENTITIES ?? env.SCREENING_ONNX_MEANING), {
    path: ['SCREENING_MODEL_URL'],
    error: 'and the ONNX models exclude each other: set one or the other',
  })
  .refine((env) => !env.SCREENING_VETOES_ORDERS || (env.SCREENING_MODEL_URL ?? env.SCREENING_ONNX_MEANING), {
    path: ['SCREENING_VETOES_ORDERS'],
    error: 'needs a model: set SCREENING_MODEL_URL or SCREENING_ONNX_MEANING',
  });

type ModelSettings = z.output<typeof modelEnvironment>;

async function backendOf(env: ModelSettings, dataFolder: string): Promise<Backend | undefined> {
  const { SCREENING_MODEL_URL: url, SCREENING_ONNX_ENTITIES: entityModel, SCREENING_ONNX_MEANING: meaningModel } = env;
  if (url) {
    const { ServerBackend } = await import('./server-backend.js');
    return new ServerBackend({ url, model: env.SCREENING_MODEL, apiKey: env.SCREENING_MODEL_KEY });
  }
  if (!entityModel && !meaningModel) return undefined;
  const { OnnxBackend } = await import('./onnx-backend.js');
  const options = {
    entityModel,
    meaningModel,
    cacheFolder: join(dataFolder, 'models'),
    threads: env.SCREENING_ONNX_THREADS,
  };
  return new OnnxBackend(options, env.SCREENING_ONNX_RUNTIME);
}

export async function openModel(env: ModelSettings, dataFolder: string): Promise<LocalModel> {
  return new LocalModel(await backendOf(env, dataFolder), env.SCREENING_TIMEOUT_MS, env.SCREENING_VETOES_ORDERS);
}
