import { Logger, type LoggerService } from '@nestjs/common';
import { destination, type Level, pino } from 'pino';
import type { Settings } from './settings.js';

const MAX_CAUSES = 5;

/** Only an error's own words and stack. Its other properties can hold a query's parameters or a request's headers. */
function describe(error: Error, depth = 0): object {
  const { name, message, stack, cause } = error;
  const code = 'code' in error ? String(error.code) : undefined;
  return {
    name,
    code,
    message,
    stack,
    cause: cause instanceof Error && depth < MAX_CAUSES ? describe(cause, depth + 1) : undefined,
  };
}

/** Sends everything that is logged through Nest's `Logger` to standard error, as JSON lines. */
export function startLogging({ values }: Settings): LoggerService {
  const out = pino(
    {
      level: values.LOG_LEVEL,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    destination(2),
  );
  const at =
    (level: Level) =>
    (message: unknown, ...rest: unknown[]): void => {
      const error = [message, ...rest].find((part) => part instanceof Error);
      const context = rest.findLast((part) => typeof part === 'string');
      // Nest announces every module and route as it starts.
      const isChatter = level === 'info' && /^(Nest|InstanceLoader|Route)/.test(context ?? '');
      out[isChatter ? 'debug' : level]({ context, error: error && describe(error) }, String(message));
    };
  const logger = { log: at('info'), warn: at('warn'), error: at('error'), fatal: at('fatal'), debug: at('debug') };
  Logger.overrideLogger(logger);
  return logger;
}
