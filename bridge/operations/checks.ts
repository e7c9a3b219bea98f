import { instanceError } from '../store/instance-error.ts';

/** The checks of an address and a token that are under way, which the person can cancel. */
export class Checks {
  private readonly running = new Map<AbortController, string | undefined>();

  async run<Value>(
    checkId: string | undefined,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const controller = new AbortController();
    this.running.set(controller, checkId);
    return work(controller.signal).finally(() => this.running.delete(controller));
  }

  cancel(checkId: string): void {
    for (const [controller, id] of this.running)
      if (id === checkId) controller.abort(instanceError('cancelled', (say) => say.cancelled));
  }
}
