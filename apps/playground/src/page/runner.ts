import type { Reply, Request } from "../protocol";

/** How long an outdated job may still run. Most end sooner, which saves starting a new worker. */
const GRACE_MILLISECONDS = 200;

/** Runs requests in a worker, and reports the reply to the newest one only. */
export class Runner {
  private worker: Worker;
  private busy = false;
  private waiting?: Request;
  private deadline?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly script: string,
    private readonly onReply: (reply: Reply) => void,
  ) {
    this.worker = this.start();
  }

  run(request: Request): void {
    if (this.busy) {
      this.waiting = request;
      this.deadline ??= setTimeout(() => this.restart(), GRACE_MILLISECONDS);
    } else {
      this.busy = true;
      this.worker.postMessage(request);
    }
  }

  stop(): void {
    this.waiting = undefined;
    if (this.busy) this.restart();
  }

  private start(): Worker {
    const worker = new Worker(this.script);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.finish(data);
    worker.onerror = ({ message }) => this.finish({ notes: [], error: { message, place: {} } });
    return worker;
  }

  /** An engine doesn't yield while it computes, so ending its worker is the only way to stop it. */
  private restart(): void {
    this.worker.terminate();
    this.worker = this.start();
    this.finish();
  }

  private finish(reply?: Reply): void {
    const next = this.waiting;
    clearTimeout(this.deadline);
    [this.busy, this.waiting, this.deadline] = [false, undefined, undefined];
    if (next) this.run(next);
    else if (reply) this.onReply(reply);
  }
}
