import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { visibleText } from '../../common/plain-text.ts';
import type { PromptOrigin } from '../../common/prompts.ts';
import { localCaller, type Caller } from '../gate/deps.ts';
import { Gate } from '../gate/gate.ts';
import { RecordReader } from '../records/record-reader.ts';
import { Rulebook } from '../rules/rulebook.ts';
import { ElicitationLoop } from '../elicitation/elicitation-loop.ts';
import { instanceInWords } from '../relay/opening.ts';
import type { ClientSession, SessionDeps } from '../relay/deps.ts';
import { HostToolList } from '../tools/tool-list.ts';
import { instanceFolder } from '../store/profile.ts';
import type { InstanceRecord } from '../store/instance-list.ts';
import type { Target } from '../upstream/address.ts';
import { Catalogue, type Tool, type ToolList } from '../upstream/catalogue.ts';
import { ChangeStream, type Change } from '../upstream/change-stream.ts';
import { secretsOf } from '../upstream/extra-headers.ts';
import type { Connection } from '../upstream/handshake.ts';
import { offeredLists } from '../upstream/listen.ts';

import { ResultCache } from '../upstream/result-cache.ts';
import { SavedServer } from '../upstream/saved-server.ts';
import { Upstream } from '../upstream/upstream.ts';
import { textOf, type JsonObject } from '../wire/json.ts';
import type { Reply } from '../wire/rpc.ts';
import { Redactor } from '../wire/redactor.ts';
import { demoAccess, keychainAccess, type Access } from './access.ts';
import { InstanceHealth } from './health.ts';
import { LauncherReplies } from './launcher-replies.ts';
import type { Services } from './services.ts';
import { InstanceWatchSource } from './watch-source.ts';

const UNATTACHED_PROMPT_SECONDS = 220;

/** One Trackily, and the wiring between the parts that serve it. */
export class Instance implements SessionDeps {
  readonly redactor = new Redactor();
  readonly cache = new ResultCache();
  readonly sessions = new Set<ClientSession>();
  readonly inFlightCalls = new Set<Promise<unknown>>();
  readonly laterReadings = new Set<Promise<unknown>>();
  readonly upstream: Upstream;
  readonly gate: Gate;
  readonly health: InstanceHealth;
  readonly saved: SavedServer;
  readonly catalogue: Catalogue;
  readonly changes: ChangeStream;
  readonly rulebook: Rulebook;
  readonly hostTools: HostToolList;
  readonly replies: LauncherReplies;
  readonly watchSource = new InstanceWatchSource(this);
  readonly prompts: Services['prompts'];
  readonly log: Services['log'];
  readonly recent: Services['recent'];
  readonly grants: Services['grants'];
  readonly missed: Services['missed'];
  readonly language: Services['language'];
  readonly records: RecordReader = new RecordReader(this);
  readonly report: Services['report'];
  private readonly access: Access;
  private readonly closing = new AbortController();
  private refusing = false;

  constructor(
    public record: InstanceRecord,
    isNew: boolean,
    private readonly services: Services,
  ) {
    const { platform, onDamage } = services;
    const folder = instanceFolder(platform.profile, record.id);
    ({ prompts: this.prompts, log: this.log, recent: this.recent, report: this.report } = services);
    ({ grants: this.grants, missed: this.missed, language: this.language } = services);
    setMaxListeners(0, this.closed);
    this.access = record.demo ? demoAccess(platform, () => this.reconnect()) : keychainAccess(platform);
    const { upstream, callTool } = Upstream.create(() => this.target(), platform.network);
    this.upstream = upstream;
    this.gate = new Gate(this, callTool);
    this.replies = new LauncherReplies(platform.profile, record.handle, this);
    this.saved = new SavedServer(join(folder, 'server.json'), this.redactor, onDamage, () =>
      this.replies.saveSoon(),
    );
    this.rulebook = new Rulebook(join(folder, 'rules.json'), isNew, onDamage, () =>
      queueMicrotask(() => this.toolsMayDiffer()),
    );
    this.catalogue = new Catalogue(this.upstream, this.saved, (list, isNews) =>
      this.toolsFetched(list, isNews),
    );
    this.hostTools = new HostToolList(this.rulebook, () => ({
      name: visibleText(this.name),
      entryName: this.record.entryName,
      inWords: instanceInWords(this),
      isOneOfSeveral: services.settings.instances.records.length > 1,
    }));
    this.upstream.on('opened', (connection) => this.connectionOpened(connection));
    this.changes = new ChangeStream(this.upstream, () => this.saved.description, {
      changed: (change) => this.changed(change),
      coverageChanged: () => this.watchSource.coverageChanged(),
      onNotification: (method, params) => void this.announce(method, params),
      onQuestion: (params, withdrawn) => this.askUnattached(params, withdrawn),
    });
    this.health = new InstanceHealth(this.upstream, this.changes, this.redactor, () => this.healthChanged());
  }

  get id(): string {
    return this.record.id;
  }

  get name(): string {
    return this.record.name;
  }

  get address(): string {
    return this.record.url;
  }

  /** An instance that is removed or stopping runs nothing more, even for a prompt that is still open. */
  paused(): boolean {
    return this.services.settings.preferences.paused || this.refusing;
  }

  refuseCalls(): void {
    this.refusing = true;
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  deadlineSeconds(): number | null {
    return this.services.settings.preferences.deadlineSeconds;
  }

  origin(app: string): PromptOrigin {
    return { instance: visibleText(this.name), domain: new URL(this.record.url).host, app: visibleText(app) };
  }

  isTrackily(): boolean {
    return /^trackily(?![a-z])/i.test(textOf(this.saved.description?.serverInfo['name']));
  }

  usableTools(): Tool[] {
    const { catalogue, rulebook } = this;
    return [...(catalogue.known?.tools.values() ?? [])].filter(
      ({ name }) => rulebook.ruleOf(name) !== 'block',
    );
  }

  /** For an undo or a missed request, which no host is waiting for. */
  personAsCaller(): Caller {
    return localCaller('person', this.closed, (this.deadlineSeconds() ?? UNATTACHED_PROMPT_SECONDS) * 1000);
  }

  changeSent(): void {
    this.cache.invalidate();
  }

  sessionsChanged(): void {
    if (this.closed.aborted) return;
    this.changes.setHasClients(this.sessions.size > 0);
    this.services.watches.refresh(this.id);
    this.services.changed('state');
  }

  start(): void {
    this.services.watches.attach(this.watchSource);
    this.changes.start();
    this.replies.saveSoon();
  }

  /** What one token or address gave is never served under another. */
  targetReplaced(): void {
    this.saved.forgetLists();
    this.catalogue.forget();
    this.reconnect();
  }

  /** Starts afresh with whatever token and trust are now stored. Clients stay connected. */
  private reconnect(): void {
    this.changes.stop();
    this.upstream.reset();
    this.cache.invalidate();
    this.catalogue.invalidate();
    this.changes.start();
  }

  async close(): Promise<void> {
    this.refuseCalls();
    this.closing.abort();
    this.health.stop();
    this.changes.stop();
    await this.replies.saveIfDue();
    await this.upstream.close();
    this.access.close();
    await Promise.all([this.saved.settled(), this.rulebook.settled()]);
  }

  /** Tells clients, but only if the list that they would get is not the one they have. */
  toolsMayDiffer(): void {
    this.replies.saveSoon();
    for (const session of this.sessions) session.toolsMayDiffer();
    this.services.changed('tools', 'state');
  }

  /** Rejects with a `UserError` if the keychain does not give the token. */
  async target(): Promise<Target> {
    const target = await this.access.target(this.record);
    this.hideSecrets(target);
    return target;
  }

  hideSecrets(target: Target): void {
    this.redactor.keepAll(secretsOf(target));
  }

  private connectionOpened({ server }: Connection): void {
    const before = this.saved.description;
    this.saved.saveDescription(server);
    if (
      before &&
      (before.era !== server.era || before.serverInfo['version'] !== server.serverInfo['version'])
    ) {
      this.cache.invalidate();
      for (const list of new Set(['tools' as const, ...offeredLists(before)])) this.changed({ list });
    }
    this.sessionsChanged();
  }

  private healthChanged(): void {
    const { status: health, problem } = this.health;
    this.report({ kind: 'health', instanceId: this.id, instance: this.name, health, problem });
    if (health === 'connected') this.changes.serverIsBack();
    this.services.changed('state');
  }

  private toolsFetched(list: ToolList, isNews: boolean): void {
    void this.rulebook.observe(list);
    const changes = this.rulebook.changesIn(list);
    if (isNews && Object.values(changes).some((names) => names.length > 0)) {
      this.report({ kind: 'tools-changed', instanceId: this.id, instance: this.name, changes });
    }
    this.toolsMayDiffer();
  }

  private changed(change: Change): void {
    // An update may be to a part of a cached resource, so all reads go.
    this.cache.invalidate(change.list ?? 'read');
    if (change.list === 'tools') return this.catalogue.changeAnnounced();
    if (change.uri !== undefined) this.watchSource.resourceChanged(change.uri);
    for (const session of this.sessions) session.changed(change);
  }

  private async announce(method: string, params: JsonObject): Promise<void> {
    if (method === 'notifications/elicitation/complete') return;
    await Promise.allSettled(this.inFlightCalls);
    for (const session of this.sessions) session.announce(method, params);
  }

  /** A legacy server may ask on its own stream, without saying which call the question is for. */
  private askUnattached(params: JsonObject, withdrawn: AbortSignal): Promise<Reply> {
    const { deadline } = this.personAsCaller();
    return new ElicitationLoop(this, { app: 'Trackily', signal: this.closed, deadline }, '').answerLegacy(
      params,
      withdrawn,
    );
  }
}
