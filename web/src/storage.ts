/** What is kept in this browser. Where that is blocked or full, it lasts until the page closes. */

const PREFIX = "dicebook.";

/** Values as JSON, in one of the browser's two stores. */
class Store {
  /** What the browser refused to keep. Undefined stands for a value that was removed. */
  private readonly refused = new Map<string, string | undefined>();

  /** `open` gives the browser's store, or throws if that is blocked. */
  constructor(private readonly open: () => Storage) {}

  get isWorking(): boolean {
    return this.refused.size === 0;
  }

  /** Gives what was kept under a name, or undefined if there is nothing or it cannot be read. */
  recall<T>(name: string): T | undefined {
    try {
      const isRefused = this.refused.has(name);
      const json = isRefused ? this.refused.get(name) : this.open().getItem(PREFIX + name);
      return JSON.parse(json ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Gives all that is kept under names with this start, in the order of those names. */
  recallAll<T>(start: string): T[] {
    const names = [...new Set([...this.names(), ...this.refused.keys()])].sort();
    const values = names
      .filter((name) => name.startsWith(start))
      .map((name) => this.recall<T>(name));
    return values.filter((value) => value !== undefined);
  }

  /** Keeps a value, and says whether the browser took it. Giving undefined removes it. */
  keep(name: string, value: unknown): boolean {
    const json = JSON.stringify(value);
    try {
      if (value === undefined) this.open().removeItem(PREFIX + name);
      else this.open().setItem(PREFIX + name, json);
    } catch {
      this.refused.set(name, json);
      return false;
    }
    this.refused.delete(name);
    return true;
  }

  private names(): string[] {
    try {
      const ours = Object.keys(this.open()).filter((key) => key.startsWith(PREFIX));
      return ours.map((key) => key.slice(PREFIX.length));
    } catch {
      return [];
    }
  }
}

/** Lasts between visits, and is shared by all tabs. */
export const browser = new Store(() => localStorage);
/** Lasts through a reload, for this tab alone. */
export const thisTab = new Store(() => sessionStorage);

/** Calls a function whenever another tab changes something whose name has this start. */
export function whenChangedElsewhere(start: string, listener: () => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX + start)) listener();
  });
}

/** Makes an identity that nothing else has. Later ones sort later. */
export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}
