type Action = (...args: never[]) => unknown;

/** Gives commands their actions by name. The module loads only when one of them runs, so `--help` loads no service. */
export function lazyActions<Name extends string>(
  load: () => Promise<Record<Name, Action>>,
): (name: Name) => (...args: unknown[]) => Promise<void> {
  return (name) =>
    async (...args) => {
      await (await load())[name](...(args as never[]));
    };
}
