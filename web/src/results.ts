/** What the jobs of python/jobs.py give, as far as the page reads it. */

export interface Problem {
  message: string;
  field?: string | null;
  line?: number | null;
}

export interface Choice {
  name: string;
  label: string;
  value: string;
  usual: string[];
  is_input: boolean;
}

export interface Part {
  name: string;
  title: string;
  text: string[];
  figures: Record<string, string>;
  shares: string[];
}

export interface Description {
  name: string;
  title: string;
  rules: string[];
  choices: Choice[];
  rounds: number | null;
  parts: Part[];
  sweeps: Record<string, string>;
  text: string;
}

export interface Expectation {
  label: string;
  /** Null if there is no finite mean. */
  value: number | null;
  fraction: string | null;
  tolerance: number | null;
  simulated: boolean;
}

export interface Optimum {
  parts: string[];
  advice: string[];
  guessed: boolean;
  tables: { title: string; header: string[]; rows: string[][]; note: string }[];
}

export type Bar = [label: string, chance: number, atLeast: number];

export interface Answers {
  solution: {
    figures: Record<string, Expectation>;
    odds: Record<string, Expectation>;
    distributions: Record<string, { label: string; sd: number | null; simulated: boolean }>;
    sweeps: {
      sweep: string;
      figure: string;
      input: string;
      value: number;
      exact: number | null;
      best: boolean;
    }[];
    notes: string[];
  };
  bars: Record<string, Bar[]>;
}

export interface Cell {
  address: string;
  text: string;
  formula: string | null;
  look: string;
  rows: number;
  columns: number;
}

export interface Sheet {
  name: string;
  widths: Record<string, number>;
  rows: Record<string, Cell[]>;
}

export interface Review {
  override: number | null;
  report: number | null;
  comment: string;
  earlier: { comment: string }[];
}

export interface Student {
  id: string;
  name: string;
  status: "graded" | "needs a person" | "no workbook" | "nothing handed in";
  mark: number | null;
  out_of: number;
  file: string | null;
  late: boolean;
  has_report: boolean;
  why: string;
  flags: { kind: string; text: string }[];
  review: Review;
  work: string;
}

export interface Made {
  /** In base64, by name. */
  files: Record<string, string>;
  warnings: string[];
}

export interface Results {
  open: string;
  describe: Description;
  solve: Answers;
  bestPlay: { optimal: Optimum[]; notes: string[] };
  roll: { seed: number; sheets: Sheet[] };
  build: Made;
  handout: Made;
  check: Made & { pages: string[] };
  grade: Made & {
    grading: { students: Student[]; unmatched: string[]; skipped: Record<string, string> };
    pages: string[];
    notes: string[];
  };
}

export type Job = keyof Results;

export interface ToWorker {
  job: Job;
  request: string;
  /** By the path that the job is to find each at. */
  files: Record<string, File>;
}

export type FromWorker =
  | { kind: "ready" | "broken" }
  | { kind: "progress"; step: string; done: number }
  | { kind: "answer"; json: string };
