import { execFile } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../../bridge/engine.ts';
import { readRunFile } from '../../bridge/link/run-files.ts';
import { keychain } from '../../main/keychain.ts';
import { approveAll, ScriptedPerson } from '../support/person.ts';
import { outcomeOf, RawClient } from '../support/raw-client.ts';

// Runs on Windows Node, where Vitest cannot. It writes down what it sees, and wine.test.ts judges that.
const [url, token, name] = process.argv.slice(2);
const home = join(process.env.USERPROFILE, name, 'Zoé Léa');
const env = {
  ...process.env,
  APPDATA: join(home, 'Roaming'),
  LOCALAPPDATA: join(home, 'Local'),
  TRACKILY_BRIDGE_HOME: join(home, '.trackily-bridge'),
};
const profile = env.TRACKILY_BRIDGE_HOME;
const shipped = (file: string) => join(__dirname, file);
const seen = {};
const clients: RawClient[] = [];

async function cli(...args: string[]) {
  const child = execFile(process.execPath, [shipped('cli.cjs'), ...args], { env });
  child.stdin.end(token);
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  return { code, output };
}

async function startHost(config: string) {
  const entry = JSON.parse(readFileSync(config, 'utf8')).mcpServers.trackily;
  clients.push(new RawClient(entry));
  await clients.at(-1).open({ name: 'claude-ai' });
  return {
    entry,
    call: (...call) =>
      clients
        .at(-1)
        .call(...call)
        .then((reply) => outcomeOf(reply) ?? 'done'),
  };
}

async function until(isDone: () => boolean) {
  for (let tries = 0; tries < 300 && !isDone(); tries++) await sleep(100);
  return isDone();
}

async function main() {
  const person = new ScriptedPerson();
  const platform = {
    profile,
    person,
    keychain,
    notifier: { notify() {} },
    network: { certificateAuthorities: async () => undefined, proxyFor: async () => undefined },
    installation: {
      launcherScript: shipped('launcher.cjs'),
      simulatorScript: '',
      node: { path: shipped('node.exe'), shipped: true },
    },
    shell: { locales: () => ['en'], setStartAtLogin: async () => {}, quitAndRemoveProfile() {} },
    system: { platform: process.platform, env, home },
  };
  const ours = async () => (await keychain.accounts()).filter((account) => account.endsWith(profile));
  const classic = join(env.APPDATA, 'Claude', 'claude_desktop_config.json');
  const msix = join(env.LOCALAPPDATA, 'Packages', 'Claude_pzs8sxrjxfjjc');
  const packaged = join(msix, 'LocalCache', 'Roaming', 'Claude', 'claude_desktop_config.json');
  let engine = await startEngine(platform);
  Object.assign(seen, {
    platform: process.platform,
    address: readRunFile(profile, 'link').address,
    add: (await cli('add', url)).code,
  });
  seen.tokenInKeychain = (await keychain.get((await ours())[0])) === token;

  mkdirSync(msix, { recursive: true });
  await cli('connect', 'claude-desktop');
  seen.readFromMsix = await (await startHost(packaged)).call('list_campaigns');
  await cli('disconnect', 'claude-desktop');
  rmSync(msix, { recursive: true });
  mkdirSync(join(classic, '..'), { recursive: true });
  await cli('connect', 'claude-desktop');
  const claude = await startHost(classic);
  seen.command = claude.entry.command;
  seen.refused = await claude.call('delete_campaign', { campaign_id: 1 });
  person.onApproval = approveAll;
  seen.approved = await claude.call('delete_campaign', { campaign_id: 3 });

  await engine.stop({ deliberate: false });
  seen.whileAway = await claude.call('list_campaigns');
  appendFileSync(shipped('launcher.cjs'), '// the next version');
  utimesSync(shipped('node.exe'), new Date(2030, 0), new Date(2030, 0));
  engine = await startEngine(platform);
  seen.replaced = await until(
    () =>
      statSync(claude.entry.command, { throwIfNoEntry: false })?.mtime.getFullYear() === 2030 &&
      readFileSync(claude.entry.args[0], 'utf8').endsWith('next version'),
  );
  seen.afterRestart = [
    await claude.call('list_campaigns'),
    await (await startHost(classic)).call('list_campaigns'),
  ];
  seen.doctor = await cli('doctor');

  await Promise.all(clients.map((client) => client.close()));
  await engine.operations.removeEverything({});
  seen.left = {
    entries: JSON.parse(readFileSync(classic, 'utf8')).mcpServers ?? {},
    tokens: await ours(),
    profile: existsSync(profile),
  };
}

void main()
  .catch((error) => (seen.error = String(error)))
  .finally(() => {
    writeFileSync(shipped('seen.json'), JSON.stringify(seen));
    for (const client of clients) client.child.kill();
    process.exit();
  });
