import { isMainThread } from 'node:worker_threads';
import { Logger, type LoggerService } from '@nestjs/common';
import { destination, type Level, pino } from 'pino';
import type { Settings } from '#core/settings';
import { type Redact, redactor } from './redaction.js';

const MAX_CAUSES = 5;

/** Logs only an error's message and stack. Its other properties can hold a query's parameters or a request's headers. */
function describe(error: Error, redact: Redact, depth = 0): object {
  const { name, message, stack, cause } = error;
  const code = 'code' in error ? String(error.code) : undefined;
  return {
    name,
    code,
    message: redact(message),
    stack: stack && redact(stack),
    cause: cause instanceof Error && depth < MAX_CAUSES ? describe(cause, redact, depth + 1) : undefined,
  };
}

function isTraced(part: unknown): part is { traceId: unknown } {
  return typeof part === 'object' && part !== null && 'traceId' in part;
}

/** Sends everything that is logged through Nest's `Logger` to standard error, as JSON lines. Pass an origin to get its trace id in. */
export function startLogging({ values, environment }: Settings): LoggerService {
  const redact = redactor(environment);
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
      const traceId = rest.find(isTraced)?.traceId;
      // Nest announces every module and route as it starts, and logs a failure to start that it also throws.
      const isChatter =
        context === 'ExceptionHandler' || (level === 'info' && /^(Nest|InstanceLoader|Route)/.test(context ?? ''));
      const shownAs = isChatter ? 'debug' : level;
      if (out.isLevelEnabled(shownAs))
        out[shownAs]({ context, traceId, error: error && describe(error, redact) }, redact(String(message)));
    };
  const logger = { log: at('info'), warn: at('warn'), error: at('error'), fatal: at('fatal'), debug: at('debug') };
  Logger.overrideLogger(logger);
  // Node would print the error with all its properties. A thread's error arrives here too, through its parent.
  if (isMainThread && process.listenerCount('uncaughtException') === 0) {
    process.on('uncaughtException', (error) => {
      logger.fatal('The process crashed', error);
      process.exit(1);
    });
  }
  return logger;
}
