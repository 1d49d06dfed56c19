/** An object whose asynchronous methods are called through `around`. */
export function intercepted<Target extends object>(
  target: Target,
  around: (method: string, call: () => Promise<unknown>) => Promise<unknown>,
) {
  return new Proxy(target, {
    get(_, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => around(String(name), () => member.apply(target, args) as Promise<unknown>);
    },
  });
}
