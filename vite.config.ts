import { join } from 'node:path';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import * as sdkConstants from './bridge/wire/sdk-constants.ts';

/** Each program is one self-contained file in dist/, so that it starts without resolving modules. */
const programs: Record<string, string> = {
  launcher: 'bridge/launcher/index.ts',
  cli: 'bridge/cli/index.ts',
  commands: 'bridge/cli/commands.ts',
  main: 'main/index.ts',
  engine: 'main/engine-thread/index.ts',
  'config-worker': 'bridge/hosts/config-worker.ts',
  updater: 'main/updates/library.ts',
  preload: 'main/preload.ts',
  demo: 'demo/index.ts',
  'demo-app': 'demo/tray-app.ts',
  simulator: 'demo/server/index.ts',
};

const pages: string[] = ['renderer/app/index.html', 'renderer/prompt/index.html'];

function program(name: string, entry: string): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', '@github/keytar'] },
    build: {
      target: 'node20',
      emptyOutDir: false,
      license: { fileName: `licenses/${name}.md` },
      rolldownOptions: {
        input: entry,
        output: { format: 'cjs', entryFileNames: `${name}.cjs`, codeSplitting: false },
      },
    },
  };
}

/** Bundling the SDK for a few constants would bring its schemas along, and slow every start of the launcher. */
const inlineSdkConstants: Plugin = {
  name: 'inline-sdk-constants',
  load: (path) =>
    path.endsWith('/bridge/wire/sdk-constants.ts')
      ? Object.entries(sdkConstants)
          .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
          .join('\n')
      : undefined,
};

export default defineConfig({
  plugins: [inlineSdkConstants],
  base: './',
  logLevel: 'warn',
  publicDir: false,
  resolve: {
    alias: [{ find: /^undici$/, replacement: join(import.meta.dirname, 'packaging/slim-undici.mjs') }],
  },
  environments: {
    client: {
      build: {
        outDir: 'dist/pages',
        modulePreload: false,
        license: { fileName: 'licenses.md' },
        rolldownOptions: { input: pages },
      },
    },
    ...Object.fromEntries(
      Object.entries(programs).map(([name, entry]) => [name.replace('-', '_'), program(name, entry)]),
    ),
  },
  builder: {
    async buildApp(builder): Promise<void> {
      for (const [name, environment] of Object.entries(builder.environments)) {
        if (name !== 'ssr') await builder.build(environment);
      }
    },
  },
});
