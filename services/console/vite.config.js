import { defineConfig } from 'vite';
import { landTiles } from './vite-land-tiles.js';

export default defineConfig({
  root: `${import.meta.dirname}/app`,
  plugins: [landTiles()],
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
