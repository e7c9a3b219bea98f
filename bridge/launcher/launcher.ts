import type { Socket } from 'node:net';
import type { LinkAttempt } from '../link/client.ts';
import { FRAME, writeFrame, writePieces } from '../link/frames.ts';
import { MAX_MESSAGE_BYTES, MAX_OPEN_REQUESTS } from '../wire/limits.ts';
import { joined, splitLines } from '../wire/lines.ts';
import { Ended } from '../wire/outcome.ts';
import { claimedEra, type Era } from '../wire/protocol.ts';
import { ERROR, errorReply, type Reply } from '../wire/rpc.ts';
import { AppFinder } from './app-finder.ts';
import { batchResponders, type Respond } from './batch.ts';
import {
  overlongMessage,
  readClientLine,
  type ClientMessage,
  type ClientRequest,
} from './client-messages.ts';
import { OpenRequests, replyLine, type OpenRequest } from './open-requests.ts';
import { OpeningState } from './opening-state.ts';
import { savedResult } from './saved-replies.ts';

/** How long a handshake or a list waits for a starting app before the saved reply is given. */
const PATIENCE_MS = 3000;
const LOOK_AGAIN_MS = 2000;
/** Open requests are kept whole, to be sent again if the app goes away. */
const MAX_OPEN_BYTES = 4 * MAX_MESSAGE_BYTES;

/** Copies lines between a host and the app, and answers for the app whenever it is away. */
class Launcher {
  private readonly open = new OpenRequests();
  private readonly opening = new OpeningState();
  private readonly finder: AppFinder;
  private link: Socket | undefined;
  private searching = false;
  private impatient = false;
  private lookAgain: NodeJS.Timeout | undefined;

  constructor(
    private readonly profile: string,
    private readonly instance: string,
  ) {
    this.finder = new AppFinder(profile, instance, (kind, number, payload) =>
      this.fromApp(kind, number, payload),
    );
    process.stdout.on('drain', () => this.link?.resume());
    void this.findApp(true);
  }

  readonly toClient: Respond = (line) => {
    if (line && !writePieces(process.stdout, line)) this.link?.pause();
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

  private begin(request: ClientRequest, respond: Respond): void {
    const refusal = this.refusalOf(request);
    if (refusal) return respond(replyLine(request.id, refusal, this.eraOf(request)));
    const open = this.open.add(request, respond);
    if (this.link) return this.forward(this.link, open);
    if (this.impatient) this.answerFromSaved(open);
    void this.findApp(true);
  }

  private refusalOf({ id, method, line }: ClientRequest): Reply | undefined {
    if (this.open.withId(id))
      return errorReply(ERROR.invalidRequest, 'Another open request has this id. Nothing ran.');
    if (this.open.size >= MAX_OPEN_REQUESTS) {
      return new Ended('rate-limited', `${MAX_OPEN_REQUESTS} requests are already open.`).replyTo(method);
    }
    const large = line.length > MAX_OPEN_BYTES / MAX_OPEN_REQUESTS;
    if (
      large &&
      this.open.all().reduce((size, open) => size + open.request.line.length, line.length) > MAX_OPEN_BYTES
    ) {
      return new Ended('rate-limited', `Open requests may total ${MAX_OPEN_BYTES / 2 ** 20} MiB.`).replyTo(
        method,
      );
    }
    return undefined;
  }

  private forward(link: Socket, open: OpenRequest): void {
    open.stage = 'forwarded';
    writeFrame(link, open.notified ? FRAME.replay : FRAME.request, open.number, [open.request.line]);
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
      this.opening.remember(open.request);
      this.open.settle(open, payload);
    } else if (kind === FRAME.notification) {
      open.notified = true;
      this.toClient(payload);
    } else if (kind === FRAME.sending && this.link) {
      open.stage = 'sent';
      writeFrame(this.link, FRAME.noted, number);
    } else if (kind === FRAME.waiting) {
      open.stage = 'waiting';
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
    const patience = setTimeout(() => {
      this.impatient = true;
      for (const open of this.open.all()) this.answerFromSaved(open);
    }, PATIENCE_MS);
    let attempt: LinkAttempt = await this.finder.look();
    if (attempt.kind === 'absent' && (start || this.needingApp().length > 0))
      attempt = await this.finder.start();
    clearTimeout(patience);
    this.searching = false;
    this.impatient = false;
    if (attempt.kind === 'linked') return this.adopt(attempt.socket);
    const ended =
      attempt.kind === 'refused'
        ? new Ended('blocked', attempt.reason)
        : new Ended('app-not-running', 'Trackily Bridge is not running.');
    for (const open of this.needingApp()) if (!this.answerFromSaved(open)) this.end(open, ended);
    this.lookAgain = setTimeout(() => void this.findApp(false), LOOK_AGAIN_MS);
  }

  private adopt(link: Socket): void {
    this.link = link;
    link.once('close', () => this.appLeft());
    if (process.stdout.writableNeedDrain) link.pause();
    for (const line of this.opening.lines()) writeFrame(link, FRAME.replay, this.open.nextNumber(), [line]);
    for (const open of this.open.all()) this.forward(link, open);
  }

  private appLeft(): void {
    this.link = undefined;
    for (const open of this.needingApp()) {
      if (open.stage === 'sent') {
        this.end(open, new Ended('outcome-unknown', 'Trackily Bridge stopped after it had sent this call.'));
      } else if (open.stage === 'waiting' || open.repeated) {
        this.end(
          open,
          new Ended('app-not-running', 'Trackily Bridge stopped before it could finish this request.'),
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
    const result = savedResult(this.profile, this.instance, open.request, era);
    if (!result) return false;
    this.opening.remember(open.request);
    this.open.settle(open, replyLine(open.request.id, { result }, era));
    return true;
  }

  private end(open: OpenRequest, ended: Ended): void {
    const { id, method } = open.request;
    this.open.settle(open, replyLine(id, ended.replyTo(method), this.eraOf(open.request)));
  }

  private eraOf({ method, params }: ClientRequest): Era {
    return claimedEra(method, params) ?? 'legacy';
  }
}

/** Hosts never restart a dead server, so this exits only when stdin ends, stdout breaks or a signal comes. */
export function runLauncher(profile: string, instance: string): void {
  const launcher = new Launcher(profile, instance);
  const feed = splitLines(MAX_MESSAGE_BYTES, {
    line: (pieces) => launcher.fromClient(readClientLine(joined(pieces))),
    overlong: (head, tail) => launcher.fromClient(overlongMessage(head, tail)),
  });
  const exit = (): never => process.exit(0);
  process.stdin.on('data', feed).on('end', exit).on('error', exit);
  process.stdout.on('error', exit);
}
