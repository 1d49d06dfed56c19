/** Long enough for the browser to have taken the file. */
const DOWNLOAD_MS = 60_000;

/** Saves a text as a file. */
export function download(name: string, text: string, type = 'application/octet-stream'): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
