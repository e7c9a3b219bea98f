import type { NsisUpdater } from 'electron-updater';

/** Where PowerShell cannot run, electron-updater only warns, and passes any file as signed. */
export function refuseUncheckedSignatures(updater: NsisUpdater): void {
  const verify = updater.verifyUpdateCodeSignature;
  updater.verifyUpdateCodeSignature = async (publishers, path): Promise<string | null> => {
    let wasSkipped = false;
    const ignore = (): void => undefined;
    const warn = (message: unknown): void => {
      wasSkipped ||= String(message).includes('Ignoring signature validation');
    };
    updater.logger = { info: ignore, error: ignore, warn };
    const fault = await verify(publishers, path);
    return fault ?? (wasSkipped ? 'The signature could not be checked.' : null);
  };
}
