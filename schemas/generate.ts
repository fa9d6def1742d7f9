import { writeFileSync } from 'node:fs';
import { toTypeScript } from './typescript.ts';
import { readSchemaVersions } from './versions.ts';

const newest = [...readSchemaVersions().values()].flatMap((versions) => versions.slice(-1));
writeFileSync(new URL('generated.ts', import.meta.url), toTypeScript(newest));
