import { Res } from '@nestjs/common';

/**
 * The reply, for a busy route's handler to send by itself. Whenever Nest sends one, it files the request in a WeakMap
 * under a key that the entry refers to. That keeps the whole request alive until the next full garbage collection.
 */
export const OwnReply = (): ParameterDecorator => Res();
