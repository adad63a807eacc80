/** Fetches what was prepared when the site was built. */

import type { Problem } from "./results";

/** Gives a JSON file of the site, or rejects with a Problem. `what` names it for the visitor. */
export async function fromSite<T>(path: string, what: string): Promise<T> {
  try {
    const response = await fetch(`${path}.json`);
    if (response.ok) return await response.json();
  } catch {
    // The connection failed, which is reported like any other failure.
  }
  const message = `${what} could not be loaded. Check your connection, and try again.`;
  throw { message } satisfies Problem;
}
