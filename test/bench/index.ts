import { execFileSync } from 'node:child_process';
import { cpus, totalmem } from 'node:os';
import { electronBinary, missingDesktop } from '../support/desktop-needs.ts';
import { appMeasures } from './app.ts';
import { measureFar } from './far.ts';
import { timeFeatures } from './features.ts';
import { row } from './figures.ts';
import { relayMeasures } from './relay.ts';
import { Stage } from './stage.ts';

const ERAS = ['legacy', 'modern', 'lean'] as const;
/** The measures in which the modern simulator's own slowness hides both bridges. */
const ON_LEAN = ['start', 'calls', 'sizes'];
const words = process.argv.slice(2);

/** Those that the command line names, or all if it names none of this kind. */
function chosen<Name extends string>(names: readonly Name[], rivals: readonly string[] = names) {
  return words.some((word) => rivals.includes(word)) ? names.filter((name) => words.includes(name)) : names;
}

async function onStage<Value>(work: (stage: Stage) => Promise<Value>) {
  const stage = new Stage();
  const interrupted = () => void stage.stop().finally(() => process.exit(130));
  process.once('SIGINT', interrupted);
  try {
    await stage.start();
    return await work(stage);
  } finally {
    process.off('SIGINT', interrupted);
    await stage.stop();
  }
}

function heading(title: string, ...columns: string[]) {
  console.log(`\n${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

if (missingDesktop().length > 0) {
  console.error(
    `The benchmark runs the real app, and this machine lacks ${missingDesktop().join(', ')}. Run "npm run setup:desktop".`,
  );
  process.exit(1);
}

const electron = execFileSync(electronBinary(), ['-p', 'process.versions.electron'], {
  env: { ELECTRON_RUN_AS_NODE: '1' },
});
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}, Electron ${electron.toString().trim()}`,
);

const allMeasures = Object.keys({ ...relayMeasures, ...appMeasures, far: true, features: true });
const measures = chosen(Object.keys(relayMeasures), allMeasures);
for (const era of measures.length > 0 ? chosen(ERAS) : []) {
  heading(`${era} server`, 'Measure', 'Bridge', 'mcp-remote', 'Bare relay', 'Direct HTTP', 'Ratio');
  await onStage(async (stage) => {
    const server = await stage.startServer(era);
    await stage.startApp();
    const bridge = await stage.bridge(server);
    for (const name of measures.filter((each) => era !== 'lean' || ON_LEAN.includes(each)))
      await relayMeasures[name](stage, server, bridge);
  });
}

const ofTheApp = chosen(Object.keys(appMeasures), allMeasures);
if (ofTheApp.length > 0) heading('The app', 'Measure', 'Result');
for (const name of ofTheApp) await onStage(appMeasures[name]);

if (chosen(['far'], allMeasures).length > 0) {
  heading(
    'A distant tracker, in round trips',
    'Server and link',
    'To the dialog',
    'After Approve',
    'To a checklist of 25',
    'To the dialog, after 80 idle seconds',
  );
  for (const era of chosen(ERAS).filter((each) => each !== 'lean'))
    await onStage((stage) => measureFar(stage, era));
}

if (chosen(['features'], allMeasures).length > 0) {
  heading('Features', 'Measure', 'Usual size', 'Ten times that');
  const [usual, large] = [
    await onStage((stage) => timeFeatures(stage, 1)),
    await onStage((stage) => timeFeatures(stage, 10)),
  ];
  for (const name of Object.keys(usual)) row(name, usual[name], large[name]);
}
