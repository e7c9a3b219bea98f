import { createRequire } from 'node:module';
import type * as Keytar from '@github/keytar';
import type { Keychain } from '../bridge/keychain.ts';
import { localize } from '../common/language.ts';
import { keychainMessages } from '../common/messages/keychain.ts';
import { UserError } from '../common/user-error.ts';

const SERVICE = 'Trackily Bridge';

/** A host is waiting for a read. A write is the person's own act, and they may have a password to type. */
const PATIENCE_MS = { read: 5000, write: 45_000 };

/** Loaded on first use, as it throws without libsecret. While Electron starts, `import()` can give an empty module. */
function loadKeytar(): typeof Keytar {
  return createRequire(import.meta.url)('@github/keytar') as typeof Keytar;
}

function problem(code: keyof typeof keychainMessages.en): UserError {
  return new UserError(
    code,
    localize(keychainMessages, (messages) => messages[code]),
  );
}

/** macOS and Windows always have a keychain; on Linux, libsecret or the secret service may be absent. */
function explain(error: unknown, platform: NodeJS.Platform): UserError {
  // keytar hides why its binary did not load, and throws this instead.
  const notLoaded = /Failed to load keytar|Cannot find module/.test(String(error));
  if (notLoaded && platform !== 'linux') return problem('keychain-blocked');
  const refused = platform !== 'linux' || /locked|dismissed|cancel/i.test(String(error));
  return problem(refused ? 'keychain-locked' : 'keychain-missing');
}

export class SystemKeychain implements Keychain {
  /** A call is under way, though its caller may have given up. */
  busy = false;
  private lastCall: Promise<unknown> = Promise.resolve();

  /** Answers that came after their reader had given up. Asking again would make macOS prompt again, for ever. */
  private readonly lateAnswers = new Map<string, string>();

  constructor(
    private readonly load: () => typeof Keytar = loadKeytar,
    private readonly platform: NodeJS.Platform = process.platform,
  ) {}

  get(account: string): Promise<string | null> {
    return this.exclusive(PATIENCE_MS.read, async (keytar, gaveUp) => {
      const secret = this.lateAnswers.get(account) ?? (await keytar.getPassword(SERVICE, account));
      if (gaveUp.aborted && secret !== null) this.lateAnswers.set(account, secret);
      else this.lateAnswers.delete(account);
      return secret;
    });
  }

  set(account: string, secret: string): Promise<void> {
    return this.exclusive(PATIENCE_MS.write, async (keytar, gaveUp) => {
      this.lateAnswers.delete(account);
      const previous = await keytar.getPassword(SERVICE, account);
      gaveUp.throwIfAborted();
      await keytar.setPassword(SERVICE, account, secret);
      // The person was told that nothing was stored, and unlocked the keychain only afterwards.
      if (gaveUp.aborted && previous === null) await keytar.deletePassword(SERVICE, account);
    });
  }

  async delete(account: string): Promise<void> {
    await this.exclusive(PATIENCE_MS.write, (keytar) => {
      this.lateAnswers.delete(account);
      return keytar.deletePassword(SERVICE, account);
    });
  }

  accounts(): Promise<string[]> {
    return this.exclusive(PATIENCE_MS.write, async (keytar) => {
      // On Linux, keytar crashes if it lists an item that stays locked. Such an item reads as null.
      if ((await keytar.findPassword(SERVICE)) === null) return [];
      return (await keytar.findCredentials(SERVICE)).map(({ account }) => account);
    });
  }

  /**
   * A call to a locked keyring holds a thread until the unlock prompt is answered, and four held threads
   * freeze file access and DNS. So calls take turns, and one whose time ran out in the queue is never made.
   */
  private exclusive<Value>(
    patience: number,
    call: (keytar: typeof Keytar, gaveUp: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const gaveUp = new AbortController();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        gaveUp.abort();
        reject(problem('keychain-locked'));
      }, patience);
      this.lastCall = this.lastCall
        .then(async () => {
          gaveUp.signal.throwIfAborted();
          this.busy = true;
          resolve(await call(this.load(), gaveUp.signal));
        })
        .catch((error: unknown) => reject(explain(error, this.platform)))
        .finally(() => {
          this.busy = false;
          clearTimeout(timer);
        });
    });
  }
}

export const keychain: SystemKeychain = new SystemKeychain();
