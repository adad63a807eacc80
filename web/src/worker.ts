/** Runs Python away from the page, one job at a time. The first message is the site's address. */

import type { loadPyodide, PyodideInterface } from "pyodide";
import type { FromWorker, ToWorker } from "./results";

const PACKAGES = "/packages";
const FOLDER = "/job";

function say(message: FromWorker): void {
  postMessage(message);
}

// When Pyodide cannot fetch one of its files, it only logs that, and waits for ever. So every fetch
// of this worker is watched.
const plainFetch = fetch;
self.fetch = (...request): Promise<Response> =>
  new Promise((resolve) => {
    const watch = (response: Response): Promise<void> => {
      resolve(response);
      return readThrough(response.clone());
    };
    plainFetch(...request)
      .then(watch)
      .catch(() => say({ kind: "broken" })); // and the page then ends this worker
  });

/** Reads a response to its end, and tells the page of each piece that arrives. */
async function readThrough(response: Response): Promise<void> {
  const pieces = response.body?.getReader();
  if (!response.ok || !pieces) throw new Error(`${response.url} was not found`);
  while (!(await pieces.read()).done) say({ kind: "loading" });
}

async function load(site: string): Promise<PyodideInterface> {
  const runtime: { loadPyodide: typeof loadPyodide } = await import(
    /* @vite-ignore */ `${site}pyodide/pyodide.mjs`
  );
  const [python, packages] = await Promise.all([
    runtime.loadPyodide({ indexURL: `${site}pyodide/` }),
    fetch(`${site}python.zip`).then((response) => response.arrayBuffer()),
  ]);
  python.unpackArchive(packages, "zip", { extractDir: PACKAGES });
  python.runPython(`import os, shutil, sys; sys.path.append("${PACKAGES}"); from page import jobs`);
  python.runPython("import page.games, page.answers"); // now, so that the first answers come sooner
  return python;
}

/** Puts the visitor's files in a fresh folder, runs a job of python/page there, and gives its JSON. */
async function work(python: PyodideInterface, { job, request, files }: ToWorker): Promise<string> {
  python.FS.mkdirTree(FOLDER);
  python.FS.chdir(FOLDER);
  for (const [path, file] of Object.entries(files)) {
    python.FS.mkdirTree(`${FOLDER}/${path.slice(0, path.lastIndexOf("/"))}`);
    python.FS.writeFile(path, new Uint8Array(await file.arrayBuffer()));
    // Grading uses the times to find a student's latest workbook.
    python.FS.utime(path, file.lastModified, file.lastModified);
  }
  const tell = (message: string): void => say(JSON.parse(message));
  const json: string = python.globals.get("jobs").run(job, request, tell);
  python.runPython(`os.chdir("/"); shutil.rmtree("${FOLDER}")`);
  return json;
}

let python: PyodideInterface;

self.onmessage = async ({ data }: MessageEvent<string | ToWorker>): Promise<void> => {
  try {
    if (typeof data === "string") {
      python = await load(data);
      say({ kind: "ready" });
    } else {
      say({ kind: "answer", json: await work(python, data) });
    }
  } catch (error) {
    console.error(error);
    say({ kind: "broken" });
  }
};
