#!/usr/bin/env node
import { createRequire } from 'node:module';
import { runLauncher } from '../launcher/stdio.ts';
import { handleNamed } from '../link/run-files.ts';
import { DEFAULT_INSTANCE_NAME, profileFolder } from '../store/profile.ts';
import type * as Commands from './commands.ts';

const args = process.argv.slice(2);
const [name, option, instance = DEFAULT_INSTANCE_NAME] = args;

// A host is waiting for this one, so everything else is in a bundle that it does not load.
if (name === 'stdio' && (args.length === 1 || (args.length === 3 && option === '--instance'))) {
  runLauncher(profileFolder(), handleNamed(profileFolder(), instance));
} else {
  const { runCommand } = createRequire(import.meta.url)('./commands.cjs') as typeof Commands;
  void runCommand(profileFolder(), args);
}
