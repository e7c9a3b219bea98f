// Runs one task on a large config, away from the thread that relays calls.
import { parentPort, workerData } from 'node:worker_threads';
import { attempt } from '../../common/user-error.ts';
import { runConfigTask, type ConfigTask } from './config-tasks.ts';

void attempt(() => runConfigTask(workerData as ConfigTask)).then((outcome) =>
  parentPort?.postMessage(outcome),
);
