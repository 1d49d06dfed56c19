import { isUtf8 } from 'node:buffer';
import { constants, createReadStream } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { crc32, createGunzip } from 'node:zlib';
import yauzl from 'yauzl';
import { Refusal } from '#core/refusal';
import { STATEMENT_LIMITS } from './limits.js';
import { quoted, refuseFile, tooLarge } from './refusals.js';

interface Chunk {
  readonly bytes: Buffer;
  /** How far into the source's `size` this chunk reaches. */
  readonly position: number;
}

/** The bytes of one text file, which can be read any number of times. */
export interface Source {
  readonly name: string;
  readonly size: number;
  chunks(): AsyncIterable<Chunk>;
}

interface OpenFile {
  readonly sources: readonly Source[];
  close(): void;
}

const ZIP = '504b0304';
const GZIP = '1f8b';
const OLD_EXCEL = 'd0cf11e0';
const WORKBOOK_ENTRY = /^(\[Content_Types]\.xml|mimetype)$/;
const FOLDER_OR_HIDDEN = /\/$|(^|\/)(\.[^/]|__MACOSX\/)/;

/** The size of a file that exists, can be read and is within the limit. */
export async function sizeOf(path: string, limitBytes: number): Promise<number> {
  const [stats] = await Promise.all([stat(path), access(path, constants.R_OK)]).catch((cause: unknown) => {
    const { code } = cause as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' ? 'there is no such file' : `the system says ${String(code)}`;
    throw refuseFile('unreadable', `Cannot read ${path}: ${reason}.`, cause);
  });
  if (!stats.isFile()) throw refuseFile('unreadable', `Cannot read ${path}: it is not a regular file.`);
  if (stats.size > limitBytes) throw tooLarge(`${path} has ${stats.size} bytes; the limit is ${limitBytes}.`);
  return stats.size;
}

export async function headOf(source: Source, length: number): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const { bytes } of source.chunks()) {
    head = Buffer.concat([head, bytes]);
    if (head.length >= length) break;
  }
  return head.subarray(0, length);
}

/** A plain or gzip file is one source, and a ZIP file is one for each file in it. Names play no part. */
export async function openFile(path: string): Promise<OpenFile> {
  const size = await sizeOf(path, STATEMENT_LIMITS.fileBytes);
  const plain: Source = { name: path, size, chunks: () => counted(createReadStream(path)) };
  const magic = (await headOf(plain, 4)).toString('hex');
  if (magic === OLD_EXCEL) throw workbook();
  if (magic === ZIP) return openZip(path).catch((error: unknown) => Promise.reject(damaged(error)));
  const source = magic.startsWith(GZIP) ? { ...plain, chunks: () => gunzipped(path) } : plain;
  return { sources: [source], close: () => undefined };
}

async function* counted(stream: AsyncIterable<Buffer>): AsyncGenerator<Chunk> {
  let position = 0;
  for await (const bytes of stream) {
    position += bytes.length;
    if (position > STATEMENT_LIMITS.fileBytes) throw unpacksTooLarge();
    yield { bytes, position };
  }
}

async function* gunzipped(path: string): AsyncGenerator<Chunk> {
  const file = createReadStream(path);
  try {
    // The pipeline's errors surface in the loop.
    for await (const { bytes } of counted(pipeline(file, createGunzip(), () => undefined))) {
      yield { bytes, position: file.bytesRead };
    }
  } catch (error) {
    throw damaged(error);
  }
}

async function openZip(path: string): Promise<OpenFile> {
  const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
  try {
    if (zip.entryCount > STATEMENT_LIMITS.zipEntries) {
      throw tooLarge(`The ZIP file has ${zip.entryCount} entries; the limit is ${STATEMENT_LIMITS.zipEntries}.`);
    }
    const sources: Source[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = new TextDecoder(isUtf8(entry.fileNameRaw) ? 'utf-8' : 'gb18030').decode(entry.fileNameRaw);
      if (WORKBOOK_ENTRY.test(name)) throw workbook();
      if (FOLDER_OR_HIDDEN.test(name)) continue;
      if (entry.isEncrypted()) throw refuseFile('archive_encrypted', `${quoted(name)} has a password. Unzip it first.`);
      if (entry.uncompressedSize > STATEMENT_LIMITS.fileBytes) throw unpacksTooLarge();
      sources.push({ name, size: entry.uncompressedSize, chunks: () => unzipped(zip, entry) });
    }
    return { sources, close: () => zip.close() };
  } catch (error) {
    zip.close();
    throw error;
  }
}

/** yauzl holds an entry to its declared size, but leaves the checksum to us. */
async function* unzipped(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<Chunk> {
  try {
    let checksum = 0;
    for await (const chunk of counted(await zip.openReadStreamPromise(entry))) {
      checksum = crc32(chunk.bytes, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('wrong checksum');
  } catch (error) {
    throw damaged(error);
  }
}

function damaged(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { message } = error as Error;
  return refuseFile('archive_damaged', `The archive is damaged (${message}). Download it again.`, error);
}

function unpacksTooLarge(): Refusal {
  return tooLarge(`The file unpacks to more than the limit of ${STATEMENT_LIMITS.fileBytes} bytes.`);
}

function workbook(): Refusal {
  return refuseFile('is_workbook', 'This is a spreadsheet workbook. Use the CSV it came from, or save it as CSV.');
}
