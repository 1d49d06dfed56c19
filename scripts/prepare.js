// npm runs this before it packs, which is how an install from a git URL gets built. It also runs it after `npm ci`,
// where a build is not wanted, and where the sources or the compiler may be absent.
if (process.env.npm_command !== 'ci') {
  await import('./install-if-needed.js');
  await import('./build.js');
  await import('./build-pages.js');
}
