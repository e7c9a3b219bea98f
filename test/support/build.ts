import { createBuilder } from 'vite';

/** Tests spawn the built programs, so they must match the source. */
export default async function build() {
  const builder = await createBuilder({ configFile: 'vite.config.ts' });
  await builder.buildApp();
}
