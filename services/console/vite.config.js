import { defineConfig } from 'vite';

export default defineConfig({
  root: `${import.meta.dirname}/app`,
  build: {
    outDir: '../../../dist/console',
    emptyOutDir: true,
    // The content security policy allows no fonts in data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licences.txt' },
    reportCompressedSize: false,
  },
  logLevel: 'warn',
});
