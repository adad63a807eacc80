/**
 * What the jobs of python/page give. `Results` has each job's type, by its module and function.
 * A record is keyed by name, unless its comment says otherwise.
 */

/** Why a job failed, with the field of the form or the line of the game file to mark. */
export interface Problem {
  message: string;
  field?: string | null;
  line?: number | null;
  /** Whether the job stopped only to ask if the visitor is sure. */
  canGoOn?: boolean;
}

export interface Download {
  name: string;
  /** In base64. */
  data: string;
}

/** A template of the gallery. */
export interface Listed {
  name: string;
  title: string;
  teaches: string;
}

/** A setting, an input or the number of rounds. */
export interface Field {
  name: string;
  label: string;
  /** Its value in the game file. */
  own: string;
  /** The values that people really play with, where the rules leave this open. */
  usual: string[];
}

export interface Description {
  name: string;
  title: string;
  rules: string[];
  /** The game file. */
  text: string;
  fields: Field[];
  /** The names of the typed values that the file has since changed or dropped. */
  lapsed: string[];
  /** Why the typed values cannot be used. */
  fault: Problem | null;
}

/** A line of help, by the word that it explains. */
export type Help = Record<string, string>;

/** The words of game files, from dicebook/game/language.py. */
export interface Language {
  sections: Help;
  keysByPlace: Record<string, Help>;
  proseKeys: string[];
  functions: Help;
  names: Help;
}

export interface Table {
  header: string[];
  rows: string[][];
  note: string;
}

export interface Plot {
  type: "bar" | "line";
  title: string;
  /** The titles of the axes. */
  x: string;
  y: string;
  labels: string[];
  values: (number | null)[];
  /** For each point, whether it stands out as a best value. */
  isMarked?: boolean[];
  isPercent: boolean;
}

/** A plot, and a table of its numbers. */
export type Charted = Table & { plot: Plot };

export interface Part {
  title: string;
  text: string[];
  figures: { name: string; label: string; value: string }[];
  charts: Charted[];
}

export interface BestPlay {
  title: string;
  advice: string[];
  tables: (Table & { title: string })[];
}

export interface Cell {
  address: string;
  text: string;
  formula: string | null;
  /** The names of its styles, such as "figure decimal". */
  look: string;
  /** How many rows and columns it covers, which is more than one if it is merged. */
  rows: number;
  columns: number;
}

export interface Sheet {
  name: string;
  /** In characters, by column letter. */
  widths: Record<string, number>;
  /** By row number. */
  rows: Record<string, Cell[]>;
}

/** One student's version of the assignment. */
export interface Dealt {
  id: string;
  name: string;
  idAndName: string;
  inWords: string;
  values: Record<string, string>;
}

/** What the instructor typed for a student. */
export interface Entry {
  /** Replaces the whole mark. */
  override: number | null;
  /** The mark for the written report, which is added to the workbook's. */
  report: number | null;
  comment: string;
}

export interface Student {
  id: string;
  name: string;
  /** A digest of the student's files. */
  work: string;
  status: "graded" | "needs a person" | "no workbook" | "nothing handed in";
  mark: number | null;
  /** Short remarks for the list, such as "late". */
  signs: string[];
  /** Why there is no mark, and any sign of copying. */
  concerns: string[];
  entry: Entry;
  /** What was typed for work that the student has since replaced, in words. */
  earlier: string[];
  /** The feedback, as HTML. */
  page: string;
}

export interface Graded {
  game: string;
  /** Those who need a decision come first. */
  students: Student[];
  outOf: number;
  highestMark: number;
  /** Each row of the review that has anything typed in it, by ID and name, as a text to compare. */
  entries: Record<string, string>;
  /** The files that are nobody's, and those that were passed over. */
  unmatched: string[];
  skipped: string[];
  files: Record<"gradebook" | "review" | "feedback" | "summary", Download>;
  notes: string[];
  warnings: string[];
}

type OneFile = { file: Download; warnings: string[] };

export interface Results {
  "games.text": string;
  "games.describe": Description;
  "games.names": Help;
  "answers.figures": { parts: Part[]; sweeps: Charted[]; notes: string[] };
  "answers.best_play": { plays: BestPlay[]; notes: string[] };
  /** `copies` has each sheet as text to paste into a spreadsheet. */
  "workbook.roll": { sheets: Sheet[]; copies: string[] };
  "workbook.live": OneFile;
  "workbook.recorded": OneFile;
  "report.write": OneFile;
  /** `page` is the assignment as HTML, and `sheet` as a PDF. */
  "handouts.assignment": { page: string; sheet: Download; starter: Download };
  "handouts.files": {
    forStudents: Download;
    forInstructor: Download;
    /** Only with a roster. */
    versions?: Download;
    dealt: Dealt[];
    warnings: string[];
  };
  /** A place in the list of classes that was given. */
  "handouts.find_deal": number | null;
  /** `pages` are the feedback, as HTML. */
  "marking.check": { pages: string[]; hasReport: boolean; warnings: string[] };
  "marking.saved_run": { report: Download; recorded: Download };
  "marking.find_reviews": string[];
  "marking.grade": Graded;
}

export type Job = keyof Results;

export interface ToWorker {
  job: Job;
  /** In JSON. */
  request: string;
  /** By the path that the job is to find each at. */
  files: Record<string, File>;
}

/** In "marking" and "marked", `key` stands for one workbook. */
export type FromWorker =
  | { kind: "loading" | "ready" | "broken" }
  | { kind: "progress"; step: string; done: number }
  | { kind: "marking"; key: string; seconds: number }
  | { kind: "marked"; key: string; result: string }
  | { kind: "answer"; json: string };
