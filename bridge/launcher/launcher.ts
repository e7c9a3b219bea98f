import type { Socket } from 'node:net';
import { limitsOfClient, type HostLimits, type ToolListChoice } from '../../common/host-limits.ts';
import type { LinkAttempt } from '../link/client.ts';
import { FRAME, writeFrame, writePieces } from '../link/frames.ts';
import { jsonPieces } from '../wire/json.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { claimedEra, LISTS, type Era } from '../wire/protocol.ts';
import { notification } from '../wire/rpc.ts';
import { AppFinder } from './app-finder.ts';
import { batchResponders, type Respond } from './batch.ts';
import { hostOf, type ClientMessage, type ClientRequest } from './client-messages.ts';
import { OpenRequests, replyLine, type OpenRequest } from './open-requests.ts';
import { OpeningState } from './opening-state.ts';
import { startHeartbeat } from './heartbeat.ts';
import { savedResult } from './saved-replies.ts';

/** How long a handshake or a list waits for a starting app before the saved reply is given. */
const PATIENCE_MS = 3000;
const LOOK_AGAIN_MS = 2000;

/** Copies lines between a host and the app, and answers for the app whenever it is away. */
export class Launcher {
  private readonly open = new OpenRequests();
  private readonly opening = new OpeningState();
  private readonly finder: AppFinder;

  private host: HostLimits | undefined;
  private owesTools = false;
  private leaving = false;
  private link: Socket | undefined;
  private searching = false;
  private waitedLongEnough = false;
  private lookAgain: NodeJS.Timeout | undefined;

  constructor(
    private readonly profile: string,
    private readonly instance: string,
    private readonly tools: ToolListChoice,
  ) {
    this.finder = new AppFinder(profile, instance, tools, (kind, number, payload) =>
      this.fromApp(kind, number, payload),
    );
    process.stdout.on('drain', () => this.link?.resume());
    void this.findApp(true);
  }

  readonly toClient: Respond = (line) => {
    if (line && !writePieces(process.stdout, line, this.open.size <= 1)) this.link?.pause();
  };

  fromClient(message: ClientMessage | ClientMessage[], respond: Respond = this.toClient): void {
    if (Array.isArray(message)) {
      const responders = batchResponders(message.length, respond);
      return message.forEach((member, position) => this.fromClient(member, responders[position]));
    }
    if (message.kind === 'request') return this.begin(message, respond);
    if (message.kind === 'invalid') return respond(replyLine(message.id, message.reply));
    respond();
    if (message.kind === 'ignored') return;
    if (message.method === 'notifications/cancelled')
      this.cancel(this.open.withId(message.params['requestId']));
    else if (this.link) writeFrame(this.link, FRAME.notification, 0, [message.line]);
  }

  /** The client will send nothing more. What it asked is still answered, but nobody is asked on its behalf. */
  clientLeft(): Promise<void> {
    this.leaving = true;
    for (const open of this.open.all())
      if (
        open.stage === 'waiting' ||
        open.stage === 'asking' ||
        open.request.method === 'subscriptions/listen'
      )
        this.cancel(open);
    return this.open.allSettled();
  }

  private begin(request: ClientRequest, respond: Respond): void {
    const refusal = this.open.refusalOf(request);
    if (refusal) return respond(replyLine(request.id, refusal, this.eraOf(request)));
    const open = this.open.add(request, respond);
    this.host ??= hostOf(request);
    if (this.link) return this.forward(this.link, open);
    if (this.waitedLongEnough) this.answerFromSaved(open);
    else if (this.host?.listWaitMs) setTimeout(() => this.stopWaitingForApp(), this.host.listWaitMs);
    void this.findApp(true);
  }

  private forward(link: Socket, open: OpenRequest): void {
    open.stage = 'forwarded';
    writeFrame(
      link,
      open.notified ? FRAME.replay : FRAME.request,
      open.number,
      [open.request.line],
      this.open.size === 1,
    );
  }

  private cancel(open: OpenRequest | undefined): void {
    if (!open || open.request.method === 'initialize') return;
    this.open.settle(open);
    if (this.link) writeFrame(this.link, FRAME.cancel, open.number);
  }

  private fromApp(kind: string, number: number, payload: Buffer[]): void {
    if (kind === FRAME.quit) this.finder.mayStart = false;
    if (kind === FRAME.notification && number === 0) this.toClient(payload);
    const open = this.open.numbered(number);
    if (!open) return;
    if (kind === FRAME.reply) {
      this.open.settle(open, payload);
      this.opening.remember(open.request, payload);
    } else if (kind === FRAME.notification) {
      open.notified = true;
      this.toClient(payload);
    } else if (kind === FRAME.sending && this.link) {
      open.stage = 'sent';
      writeFrame(this.link, FRAME.noted, number);
    } else if (kind === FRAME.waiting || kind === FRAME.asking) {
      open.stage = kind === FRAME.waiting ? 'waiting' : 'asking';
      if (this.leaving) this.cancel(open);
    }
  }

  /** A subscription waits for the app to come back; it is no reason to start it. */
  private needingApp(): OpenRequest[] {
    return this.open
      .all()
      .filter((open) => !(open.request.method === 'subscriptions/listen' && open.notified));
  }

  private async findApp(start: boolean): Promise<void> {
    if (this.searching) return;
    this.searching = true;
    clearTimeout(this.lookAgain);
    const patience = setTimeout(() => this.stopWaitingForApp(), PATIENCE_MS);
    let attempt: LinkAttempt = await this.finder.look();
    if (attempt.kind === 'absent' && (start || this.needingApp().length > 0))
      attempt = await this.finder.start();
    clearTimeout(patience);
    this.searching = false;
    if (attempt.kind === 'linked') return this.adopt(attempt.socket);
    const ended =
      attempt.kind === 'refused'
        ? new BridgeError('blocked', attempt.reason)
        : new BridgeError('app-not-running', 'Trackily Bridge is not running.');
    for (const open of this.needingApp()) if (!this.answerFromSaved(open)) this.end(open, ended);
    this.lookAgain = setTimeout(() => void this.findApp(false), LOOK_AGAIN_MS);
  }

  private stopWaitingForApp(): void {
    if (this.link) return;
    this.waitedLongEnough = true;
    for (const open of this.open.all()) this.answerFromSaved(open);
  }

  private adopt(link: Socket): void {
    this.link = link;
    this.waitedLongEnough = false;
    link.once('close', () => this.appLeft());
    startHeartbeat(link, () => this.needingApp().length > 0);
    if (process.stdout.writableNeedDrain) link.pause();
    for (const line of this.opening.lines()) writeFrame(link, FRAME.replay, this.open.nextNumber(), [line]);

    for (const open of this.open.all()) this.forward(link, open);
    if (this.owesTools) this.toClient(jsonPieces(notification(LISTS.tools.changed), '\n'));
    this.owesTools = false;
  }

  private appLeft(): void {
    this.link = undefined;
    for (const open of this.needingApp()) {
      if (open.stage === 'sent' || open.stage === 'asking') {
        this.end(
          open,
          new BridgeError('outcome-unknown', 'Trackily Bridge stopped after it had sent this call.'),
        );
      } else if (open.stage === 'waiting' || open.repeated) {
        this.end(
          open,
          new BridgeError('app-not-running', 'Trackily Bridge stopped before it could finish this request.'),
        );
      } else {
        // The app sends no change without telling us first, so it is safe to try once more.
        open.repeated = true;
        open.stage = 'queued';
      }
    }
    void this.findApp(false);
  }

  private answerFromSaved(open: OpenRequest): boolean {
    const era = this.eraOf(open.request);
    const result = savedResult(this.profile, this.instance, open.request, {
      era,
      tools: this.tools,
      host: this.host ?? limitsOfClient(''),
    });
    if (!result) return false;
    const line = replyLine(open.request.id, { result }, era);
    this.opening.remember(open.request, line);
    this.open.settle(open, line);
    return true;
  }

  private end(open: OpenRequest, ended: BridgeError): void {
    const { id, method } = open.request;
    const era = this.eraOf(open.request);
    this.owesTools ||= method === 'tools/list' && era === 'legacy';
    this.open.settle(open, replyLine(id, ended.replyTo(method), era));
  }

  private eraOf({ method, params }: ClientRequest): Era {
    return claimedEra(method, params) ?? 'legacy';
  }
}
