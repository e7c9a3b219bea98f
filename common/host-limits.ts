// The launcher loads this file, so it imports nothing.

export const TOOL_LISTS = ['auto', 'full', 'compact'] as const;
/** The person's choice for one entry. `auto` is compact only where the host's cap on tools is passed. */
export type ToolListChoice = (typeof TOOL_LISTS)[number];

export function toolListChoice(given: unknown): ToolListChoice | undefined {
  return TOOL_LISTS.find((each) => each === given);
}

/** The full list comes with the schemas as given, with no combinator at their root, or with short names besides. */
export const LIST_STYLES = ['as-given', 'flat', 'short-names', 'compact'] as const;
export type ListStyle = (typeof LIST_STYLES)[number];

export interface HostLimits {
  app?: string;
  /** A little less than the host waits for a call. */
  deadlineSeconds: number;
  maxTools: number;
  maxResultBytes: number;
  fullList: Exclude<ListStyle, 'compact'>;
  /** How long a handshake or a list may wait for a fresh answer before the saved one is given. */
  listWaitMs?: number;
  /** It lists the tools again when told to, and then keeps its first list all the same. */
  keepsFirstList?: true;
}

const UNKNOWN_HOST: HostLimits = {
  deadlineSeconds: 50,
  maxTools: Infinity,
  maxResultBytes: Infinity,
  fullList: 'as-given',
};

/** By the name that a client gives. It can claim any, so nothing here affects what is allowed. docs/hosts.md has the sources. */
const KNOWN_HOSTS: [RegExp, Partial<HostLimits>][] = [
  [
    /^claude-ai$/,
    { app: 'Claude Desktop', deadlineSeconds: 220, maxResultBytes: 1_000_000, keepsFirstList: true },
  ],
  [/^claude-code$/, { app: 'Claude Code', deadlineSeconds: 600, maxResultBytes: 100_000 }],
  [/^cursor-vscode$/, { app: 'Cursor', fullList: 'short-names' }],
  [/^Visual Studio Code\b/, { app: 'VS Code', maxTools: 128 }],
  [/^(?:windsurf|devin)\b/i, { app: 'Windsurf', maxTools: 100 }],
  [/^codex-mcp-client$/, { app: 'Codex', deadlineSeconds: 280, listWaitMs: 300 }],
  [/^gemini-cli-mcp-client$/, { app: 'Gemini CLI', deadlineSeconds: 580 }],
];

const LIMITS = KNOWN_HOSTS.map(([name, own]): [RegExp, HostLimits] => [
  name,
  { ...UNKNOWN_HOST, fullList: 'flat', ...own },
]);

export function limitsOfClient(clientName: string): HostLimits {
  return LIMITS.find(([name]) => name.test(clientName))?.[1] ?? UNKNOWN_HOST;
}

export function limitsOfApp(app: string): HostLimits {
  return LIMITS.find(([, limits]) => limits.app === app)?.[1] ?? UNKNOWN_HOST;
}

/** `toolCount` is that of the full list. */
export function listStyleFor(choice: ToolListChoice, limits: HostLimits, toolCount: number): ListStyle {
  return choice === 'compact' || (choice === 'auto' && toolCount > limits.maxTools)
    ? 'compact'
    : limits.fullList;
}
