import { Res } from '@nestjs/common';

/**
 * Lets a busy route's handler send the reply itself. When Nest sends a reply, it puts the request in a WeakMap entry
 * that refers to its own key, which keeps the whole request in memory until the next full garbage collection.
 */
export const OwnReply = (): ParameterDecorator => Res();
