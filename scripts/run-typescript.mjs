// Node 20 cannot run TypeScript itself. Usage: node scripts/run-typescript.mjs FILE [ARGUMENTS]
import { resolve } from 'node:path';
import { runnerImport } from 'vite';

process.argv.splice(1, 1);
await runnerImport(resolve(process.argv[1]));
