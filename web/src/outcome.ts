import type { Problem } from "./results";
import { redraw } from "./screen";

/** Some work, which is to stop if the signal says that nobody wants its result any more. */
type Work<T> = (signal: AbortSignal) => Promise<T>;

/** The latest result of some work: its `value`, or its `problem`. Older work is abandoned. */
export class Outcome<T> {
  value?: T;
  problem?: Problem;
  /** Whether `value`, if there is one, is only on show until a new one comes. */
  isBusy = false;
  /** What the latest work was for, as JSON, if it came from `get`. */
  private key?: string;
  private latest?: Promise<T | undefined>;
  private wanted = new AbortController();

  isFor(key: unknown): boolean {
    return JSON.stringify(key) === this.key;
  }

  /** Does the work, unless it has been done, or is being done, for the same key. */
  get(key: unknown, work: Work<T>): Promise<T | undefined> {
    if (this.latest && !this.problem && this.isFor(key)) return this.latest;
    const latest = this.redo(work);
    this.key = JSON.stringify(key);
    return latest;
  }

  /** Does the work afresh. Gives undefined if it fails, or is abandoned. */
  redo(work: Work<T>): Promise<T | undefined> {
    this.outdate();
    this.problem = undefined;
    const { signal } = this.wanted;
    const settle = (value?: T, problem?: Problem): T | undefined => {
      if (signal.aborted) return undefined;
      this.value = value ?? this.value;
      this.problem = problem;
      this.isBusy = false;
      redraw();
      return value;
    };
    this.latest = work(signal).then(settle, (problem) => settle(undefined, problem));
    return this.latest;
  }

  /** Abandons any work, because new work is on its way. */
  outdate(): void {
    this.wanted.abort();
    this.wanted = new AbortController();
    this.key = undefined;
    this.isBusy = true;
    redraw();
  }

  clear(): void {
    this.outdate();
    this.value = undefined;
    this.problem = undefined;
    this.isBusy = false;
  }
}
