// The SDK as one CommonJS file, for loaders that cannot require ESM, such as Jest's. Node itself
// takes the ESM build for `require` too (`module-sync`), so that a process has one of each error class.
export default {
  root: import.meta.dirname,
  build: {
    ssr: 'index.ts',
    outDir: '../dist',
    emptyOutDir: false,
    rolldownOptions: { output: { format: 'cjs', entryFileNames: 'sdk.cjs' } },
  },
  logLevel: 'warn',
};
