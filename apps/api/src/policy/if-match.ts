import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import { requestOf } from '../http/access.js';
import { versionsIn } from '../http/versions.js';

const Versions = createParamDecorator((_: unknown, context: ExecutionContext) =>
  versionsIn(requestOf(context).headers['if-match']),
);

/** The versions that the caller is prepared to replace. Undefined when any will do. */
export function IfMatch(description = 'The ETag that you read.'): ParameterDecorator {
  const described = ApiHeader({ name: 'if-match', required: false, description });
  return (target, method = '', index) => {
    Versions()(target, method, index);
    described(target, method, Object.getOwnPropertyDescriptor(target, method) ?? {});
  };
}
