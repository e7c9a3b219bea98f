import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { HostId } from '../../common/hosts.ts';

export interface System {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
}

interface Places {
  /** The host reads the first that exists. If none does, the first is created. */
  files: [string, ...string[]];
  /** Besides a config file, what shows that the host is installed. */
  signs: string[];
  hasOtherProfiles?: boolean;
}

interface KnownHost {
  name: string;
  section: 'mcpServers' | 'servers';
  /** Members that the host wants beside `command` and `args`. */
  extra?: { type: 'stdio' };
  /** Comments, trailing commas and a BOM make the host reject the whole file. */
  strict: boolean;
  /** For a host that rewrites its file as it runs: how long to let it write before looking. */
  settleMilliseconds?: number;
  /** The file is mostly the host's own state, which changes all the time. */
  holdsState?: true;
  places(system: System): Places;
}

export const HOSTS: Record<HostId, KnownHost> = {
  'claude-desktop': {
    name: 'Claude Desktop',
    section: 'mcpServers',
    strict: true,
    settleMilliseconds: 200,
    places(system) {
      const classic = inFolder(join(applicationData(system), 'Claude'), 'claude_desktop_config.json');
      // Windows shows a packaged app its private copy of a file, and the classic one only if there is none.
      return msixPackages(system).reduce<Places>(
        ({ files, signs }, folder) => ({
          files: [join(folder, 'LocalCache', 'Roaming', 'Claude', 'claude_desktop_config.json'), ...files],
          signs: [folder, ...signs],
        }),
        classic,
      );
    },
  },
  'claude-code': {
    name: 'Claude Code',
    section: 'mcpServers',
    extra: { type: 'stdio' },
    strict: true,
    settleMilliseconds: 3000,
    holdsState: true,
    places: ({ env, home }) => ({
      files: [join(env['CLAUDE_CONFIG_DIR'] || home, '.claude.json')],
      signs: [env['CLAUDE_CONFIG_DIR'] || join(home, '.claude')],
    }),
  },
  cursor: {
    name: 'Cursor',
    section: 'mcpServers',
    strict: false,
    places: ({ home }) => inFolder(join(home, '.cursor'), 'mcp.json'),
  },
  vscode: {
    name: 'VS Code',
    section: 'servers',
    extra: { type: 'stdio' },
    strict: false,
    places(system) {
      const folderOf = (edition: string): string => join(applicationData(system), edition, 'User');
      const folder =
        ['Code', 'Code - Insiders'].map(folderOf).find((each) => existsSync(each)) ?? folderOf('Code');
      const hasOtherProfiles = namesIn(join(folder, 'profiles')).some(
        (name) => !/^(?:\.|builtin$)/.test(name),
      );
      return { ...inFolder(folder, 'mcp.json'), hasOtherProfiles };
    },
  },
  windsurf: {
    name: 'Windsurf',
    section: 'mcpServers',
    strict: false,
    places(system) {
      const older = inFolder(join(system.home, '.codeium', 'windsurf'), 'mcp_config.json');
      // It became Devin Desktop, which uses ~/.config on macOS too.
      const folder = join(
        system.platform === 'darwin' ? join(system.home, '.config') : applicationData(system),
        'devin',
      );
      return existsSync(folder)
        ? { files: [join(folder, 'mcp_config.json'), ...older.files], signs: [folder] }
        : older;
    },
  },
};

export interface HostLocation {
  /** The file that the host reads now. */
  path: string;
  /** Every file that it may come to read. */
  files: string[];
  detected: boolean;
  /** Besides its default profile, the host has others, which read files of their own. */
  hasOtherProfiles: boolean;
}

export function locate(host: HostId, system: System): HostLocation {
  const { files, signs, hasOtherProfiles = false } = HOSTS[host].places(system);
  const existing = files.find((file) => existsSync(file));
  return {
    path: existing ?? files[0],
    files,
    hasOtherProfiles,
    detected: existing !== undefined || signs.some((sign) => existsSync(sign)),
  };
}

function inFolder(folder: string, name: string): Places {
  return { files: [join(folder, name)], signs: [folder] };
}

/** Another program's folder may be missing or closed to us, which must not stop work on the other hosts. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function applicationData({ platform, env, home }: System): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return env['APPDATA'] || join(home, 'AppData', 'Roaming');
  return env['XDG_CONFIG_HOME'] || join(home, '.config');
}

function msixPackages({ platform, env, home }: System): string[] {
  const packages = join(env['LOCALAPPDATA'] || join(home, 'AppData', 'Local'), 'Packages');
  if (platform !== 'win32') return [];
  return namesIn(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name));
}
