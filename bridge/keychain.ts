/**
 * The OS keychain. Methods reject with a `UserError`: `keychain-missing` when the system has none, and
 * `keychain-locked` when it does not answer in time. A locked keyring may also read as null.
 */
export interface Keychain {
  get(account: string): Promise<string | null>;
  set(account: string, secret: string): Promise<void>;
  delete(account: string): Promise<void>;
  /** Those of every profile. */
  accounts(): Promise<string[]>;
}
