import { toolListChoice } from '../../common/host-limits.ts';
import { DEFAULT_INSTANCE_NAME, profileFolder } from '../store/profile.ts';
import { runLauncher } from './stdio.ts';

function option(name: string): string | undefined {
  const at = process.argv.indexOf(name);
  return at === -1 ? undefined : process.argv[at + 1];
}

runLauncher(
  option('--profile') ?? profileFolder(),
  option('--instance') ?? DEFAULT_INSTANCE_NAME,
  toolListChoice(option('--tools')),
);
