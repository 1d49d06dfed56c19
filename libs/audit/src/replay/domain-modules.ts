// scripts/bundle.js replaces this module with imports of the files that it lists.
import { readdir } from 'node:fs/promises';
import { basename, extname, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export async function domainFiles(): Promise<string[]> {
  const libs = fileURLToPath(new URL('../../../', import.meta.url));
  const isDomain = (file: string): boolean => {
    const [, source, ...folders] = file.split(sep);
    // A name with a second dot is a test or a declaration.
    const isModule = extname(file) === extname(import.meta.url) && basename(file).split('.').length === 2;
    return source === 'src' && folders.includes('domain') && isModule;
  };
  return (await readdir(libs, { recursive: true })).filter(isDomain).map((file) => join(libs, file));
}

/** Such files are pure, so loading them all does nothing else. */
export async function domainModules(): Promise<object[]> {
  const modules: object[] = [];
  for (const file of await domainFiles()) modules.push((await import(pathToFileURL(file).href)) as object);
  return modules;
}
