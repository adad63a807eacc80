/**
 * The queue of jobs for the worker that runs Python, which is started afresh if it dies.
 *
 * The only way to stop a job is to end the worker. Interrupting Python would need shared memory,
 * and that needs HTTP headers which a static host may not send.
 */

import type { FromWorker, Job, Problem, Results, ToWorker } from "./results";
import { redraw } from "./screen";
import workerUrl from "./worker?worker&url";

/** Starting Python again takes about this long, so a shorter job is left to finish. */
const RESTART_MS = 2_500;
/** If nothing arrives for this long while Python loads, the connection is taken to have dropped. */
const SILENCE_MS = 60_000;
const DIED = "Python stopped, perhaps for lack of memory. Nothing you typed is lost: try again.";

interface How {
  /** By the path that the job is to find each at. */
  files?: Record<string, File>;
  /** Says when the result is no longer wanted. A download has none, so nothing drops it. */
  signal?: AbortSignal;
  /** Whether the job gives way to any that the visitor is waiting for, and is done later. */
  isBackground?: boolean;
}

interface Task extends How {
  job: Job;
  /** Empty for a job too quick to mention. */
  title: string;
  request: object;
  settle: (answer: { result?: unknown; problem?: Problem }) => void;
}

/** What the page shows of the work. `done` is the share of the job, and `later` counts the others. */
export const activity = {
  python: "loading" as "loading" | "ready" | "not loaded" | "stopped",
  title: "",
  step: "",
  done: 0,
  later: 0,
};
let worker: Worker | undefined;
let running: Task | undefined;
let waiting: Task[] = [];
/** Ends a wait that has gone on too long: for Python to load, or for a workbook to be marked. */
let deadline: ReturnType<typeof setTimeout> | undefined;

// A copy of the marks so far, by workbook, for a new worker. python/page/marking.py explains.
const marks: Record<string, string> = {};
let hasWorkerTheMarks = false;
let beingMarked: string | undefined;
let givenUp: Record<string, "time" | "memory"> = {};

/** Starts Python, in place of any that is running. */
export function start(): void {
  stopWorker("loading");
  // A worker made from a blob is held to the page's security policy. One from a file is not.
  const script = `import ${JSON.stringify(new URL(workerUrl, location.href))}`;
  const blob = new Blob([script], { type: "text/javascript" });
  worker = new Worker(URL.createObjectURL(blob), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) => hear(data);
  worker.onerror = () => hear({ kind: "broken" });
  // The first message is the site's address, from which the worker loads Python.
  worker.postMessage(new URL(".", location.href).href);
  hear({ kind: "loading" });
}

/** Queues a job. The promise rejects with a Problem. */
export function ask<J extends Job>(
  job: J,
  title: string,
  request: object,
  how: How = {},
): Promise<Results[J]> {
  return new Promise((resolve, reject) => {
    const settle: Task["settle"] = ({ result, problem }) =>
      problem ? reject(problem) : resolve(result as Results[J]);
    // The request is copied, since what it was made from may change while it waits.
    const task: Task = { ...how, job, title, request: structuredClone(request), settle };
    if (how.signal?.aborted) return abandon(task);
    how.signal?.addEventListener("abort", () => abandon(task));
    waiting.push(task);
    if (!worker) start();
    makeWay();
    next();
  });
}

/** Drops every job. */
export function cancel(): void {
  const problem = (): Problem => ({ message: "You cancelled this." });
  for (const task of waiting.splice(0)) task.settle({ problem: problem() });
  if (running) {
    running.settle({ problem: problem() });
    start();
  }
  if (activity.python === "not loaded") activity.python = "stopped";
  next();
}

/** Lets the workbooks that ran out of time or memory be tried again. */
export function forgetGivenUp(): void {
  givenUp = {};
}

function abandon(task: Task): void {
  task.settle({ problem: { message: "No longer needed." } });
  waiting = waiting.filter((other) => other !== task);
  if (task === running) makeWay();
  next();
}

/** Ends the running job if, after a while, it is unwanted, or is in the way of a more urgent one. */
function makeWay(): void {
  const task = running;
  if (!task) return;
  setTimeout(() => {
    const isInTheWay = task.isBackground && waiting.some((other) => !other.isBackground);
    if (running === task && (task.signal?.aborted || isInTheWay)) startOver(task);
  }, RESTART_MS);
}

/** Starts Python afresh, and puts the job that it was doing back in the queue. */
function startOver(task: Task): void {
  if (!task.signal?.aborted) waiting.unshift(task);
  start();
}

/** Goes on without the workbook that is being marked, which is then left to a person. */
function giveUp(task: Task, key: string, cause: "time" | "memory"): void {
  givenUp[key] = cause;
  startOver(task);
}

function stopWorker(python: typeof activity.python): void {
  worker?.terminate();
  worker = undefined;
  running = undefined;
  hasWorkerTheMarks = false;
  activity.python = python;
  endWait();
}

function endWait(): void {
  clearTimeout(deadline);
  beingMarked = undefined;
}

function hear(message: FromWorker): void {
  const task = running;
  switch (message.kind) {
    case "loading":
      if (activity.python !== "loading") break;
      endWait();
      deadline = setTimeout(() => hear({ kind: "broken" }), SILENCE_MS);
      break;
    case "ready":
      endWait();
      activity.python = "ready";
      break;
    case "progress":
      activity.step = message.step;
      activity.done = message.done;
      break;
    case "marking":
      beingMarked = message.key;
      if (task)
        deadline = setTimeout(() => giveUp(task, message.key, "time"), message.seconds * 1000);
      break;
    case "marked":
      endWait();
      marks[message.key] = message.result;
      break;
    case "answer":
      endWait();
      task?.settle(JSON.parse(message.json));
      running = undefined;
      break;
    case "broken":
      recover();
  }
  next();
}

function recover(): void {
  if (activity.python !== "ready") {
    stopWorker("not loaded"); // the jobs stay in the queue, for when the visitor tries again
  } else if (running && beingMarked) {
    giveUp(running, beingMarked, "memory");
  } else {
    running?.settle({ problem: { message: DIED } });
    start();
  }
}

/** Starts the next job if the worker is free, and shows what is going on. */
function next(): void {
  const first = waiting.find((task) => !task.isBackground) ?? waiting[0];
  if (!running) {
    activity.step = activity.python === "ready" ? "" : "Getting ready";
    activity.done = 0;
    if (first && activity.python === "ready") run(first);
  }
  const isWanted = (task: Task | undefined): boolean =>
    Boolean(task?.title) && !task?.signal?.aborted;
  const mentioned = [...new Set([running, first, ...waiting])].filter(isWanted);
  activity.title = mentioned[0]?.title ?? "";
  activity.later = Math.max(mentioned.length - 1, 0);
  redraw();
}

function run(task: Task): void {
  running = task;
  waiting = waiting.filter((other) => other !== task);
  let request = task.request;
  if (task.job === "marking.check" || task.job === "marking.grade") {
    request = { ...request, givenUp, marks: hasWorkerTheMarks ? {} : marks };
    hasWorkerTheMarks = true;
  }
  const message = { job: task.job, request: JSON.stringify(request), files: task.files ?? {} };
  worker?.postMessage(message satisfies ToWorker);
}

addEventListener("online", () => {
  if (activity.python === "not loaded") start();
});
