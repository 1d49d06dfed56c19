import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, extname, join, relative, sep } from 'node:path';
import { Refusal } from '#core/refusal';
import type { Content } from '../domain/labelling.js';
import { columnsOfDatabase, columnsOfText, MAX_ITEM_BYTES } from './columns.js';

const DATABASES = ['.db', '.sqlite', '.sqlite3'];
const TABLES = ['.csv', '.tsv'];

interface SourceFile {
  readonly path: string;
  /** Its path below the folder, with forward slashes. */
  readonly name: string;
}

interface SourceItem {
  readonly id: string;
  readonly content: Content;
  /** What a person can do about content that was not read. */
  readonly note?: string;
}

/** Lists the files in a fixed order. Links are not followed, since they may lead out of the folder or into a loop. */
export async function filesUnder(root: string): Promise<SourceFile[]> {
  const found = await stat(root).catch((error: unknown) => {
    throw new Refusal('invalid', 'path_unreadable', `Cannot read ${root}.`, {}, { cause: error });
  });
  if (found.isFile()) return [{ path: root, name: basename(root) }];
  const files: SourceFile[] = [];
  const walk = async (folder: string): Promise<void> => {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && entry.name !== '.git') await walk(path);
      else if (entry.isFile()) files.push({ path, name: relative(root, path).replaceAll(sep, '/') });
    }
  };
  await walk(root);
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The file itself, and for a table each of its columns as `file#column`. What cannot be read is an item too. */
export async function itemsOf({ path, name }: SourceFile, encoding: string): Promise<SourceItem[]> {
  const extension = extname(name).toLowerCase();
  let stamp = 'missing';
  const unread = (gap: 'unreadable' | 'too_long', note: string): SourceItem => ({
    id: name,
    content: { gap, stamp },
    note,
  });
  const named = (columns: Map<string, Content>): SourceItem[] =>
    [...columns].map(([column, content]) => ({ id: `${name}#${column}`, content }));
  let text: string;
  try {
    const { size, mtimeMs } = await stat(path);
    stamp = `${size} ${mtimeMs}`;
    if (DATABASES.includes(extension)) return named(await columnsOfDatabase(path));
    if (size > MAX_ITEM_BYTES) return [unread('too_long', `It is over ${MAX_ITEM_BYTES / 2 ** 20} MiB.`)];
    const bytes = await readFile(path);
    stamp = createHash('sha256').update(bytes).digest('hex');
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const isEncoding = code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    return [
      unread(
        'unreadable',
        isEncoding ? `It is not ${encoding} text. If it is text, name its encoding with --encoding.` : message,
      ),
    ];
  }
  // PDF, RTF and binary files can decode as text, yet hide their words from the rules.
  if (text.includes('\0') || /^(?:%PDF-|\{\\rtf)/.test(text)) return [unread('unreadable', 'It is not plain text.')];
  if (!TABLES.includes(extension)) return [{ id: name, content: { text } }];
  try {
    const { heading, columns } = await columnsOfText(text);
    // The file is read by its columns too, so that the rules find in it all that they find in them.
    const parts = [...columns.values()].flatMap((content) => ('text' in content ? [content.text] : []));
    const whole = parts.length === columns.size ? [heading, ...parts].join('\n') : text;
    return [{ id: name, content: { text: whole } }, ...named(columns)];
  } catch (error) {
    const { code = 'a fault', lines = '?' } = error as { code?: string; lines?: number };
    return [unread('unreadable', `Its columns cannot be told apart: ${code} at line ${lines}.`)];
  }
}
