// What the server answers. views.cpp and its neighbours make it.
type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Values = { [key: string]: Json };
type Child = Node | string | false | null | undefined | Child[];

interface Words { when: string[]; then: string[] }

interface ListedRule {
  id: string; name: string; verdict: string; paragraph: string; cobol: string; words: Words;
  technical: boolean; hasFinding: boolean;
  /** Its own condition, without those that lead to it. */
  main: string;
  /** The mildest class of fixture that shows it; empty if there is none. */
  fixtureClass: string;
  /** What must be said with its verdict; mostly nothing. */
  proviso: string;
  /** The kinds of the ledger's entries that are in force for it. */
  decided: string[];
}

interface Entry {
  entry: number; kind: string; state: string; why?: string; summary: string; rules: string[];
  reviewer: string; date: string; reason: string; signed: boolean; when?: string;
  category?: string; notes?: string[];
}

interface Group {
  id: string; rule: string; text: string; examples: string[]; state: string;
  /** The ledger's entry that gives it its category. */
  entry?: number;
}

interface Traffic {
  obstacles: string[]; owner: string; monthEnd: string;
  categories: { name: string; meaning: string }[];
  runs: { label: string; headline: string; stale: boolean; groups: Group[] }[];
}

interface FixtureClass {
  name: string; meaning: string; rules: number; fixtures: number; passed: number; failed: number;
  excluded: boolean;
}

interface Decision {
  name: string; headline: string; target: string; build: string; stamp: string; refuted: number;
  failures: number;
  conclusion: string; limits: string[]; classes: FixtureClass[]; tables: string; pairs: string;
  warnings: string[]; rules: ListedRule[]; ledger: Entry[]; traffic: Traffic;
  verdicts: { name: string; meaning: string; count: number }[];
}

interface Fixture {
  id: string; why: string; given: Values; expect: Values; legacy?: Values;
  /** With the reason for it; empty if it is ordinary. */
  class: string;
}
interface Result { status: string; faults: string[] }
interface CheckedFixture extends Fixture {
  rule: string; fires: boolean; failed: boolean; needsMainframe: boolean;
  run: Result; confirm: Result; mainframe: Result;
}

/** Its `given` and `faults` are of one input that shows it, which may be no fixture. */
interface Cause {
  id: string; count: number; outputs: string[]; when: string[]; largest: string; rules: string[];
  given: Values; matters: string[]; faults: string[]; fixtures: CheckedFixture[];
}

/** The fixtures for the rows of a constant table, of which only a few are given. */
interface TableRows {
  table: string; count: number; passed: number; failed: number; fixtures: CheckedFixture[];
}

interface Rule {
  reason: string; confirmed: string; file: string;
  source: { number: number; text: string; own: boolean }[];
  gaps: string[]; tables: TableRows[];
  findings: string[]; fixtures: CheckedFixture[];
  retired: (Fixture & { fate: string; reason: string })[];
  legacy?: Words; start?: WhatIfStart;
}

/** The text that one amendment replaces. `text` is `cobol` with the keys of fields. */
interface Part {
  key: "when" | "then"; statement: number; cobol: string; text: string; words: string;
  /** See AmendablePart. */
  holdsOthers: boolean; isLoop: boolean;
  values: { label: string; value: string; isText: boolean; constant: string }[];
}

interface WhatIfStart {
  fixture: string; given: Values; nullable: string[];
  /** For `$files.NAME` and the like, a record of each layout. */
  records: { [path: string]: Json[] | undefined };
}

interface ModelRun {
  problem: string; expect: Values;
  path: { rule: string; times: number; words: Words }[];
  arithmetic: { key: string; steps: string[] }[];
}
interface WhatIf { legacy: ModelRun; decided: ModelRun; entries: number[]; exclusions: number[] }

interface Effect {
  summary: string; unchanged: number; warnings: string[]; notes: string[];
  proved: string[]; reach: string[];
  verdicts: { rule: string; before: string; after: string }[];
  rules: { id: string; status: string; before?: Words; after: Words }[];
  fixtures: { before?: Fixture; after?: Fixture }[];
}

/** A decision table, or a single case if it has no columns. */
interface Step {
  action: string; when: string[]; comments: string[]; columns: string[];
  rows: { cells: string[]; rules: string[] }[];
}

interface Reading {
  complete: boolean; commonConditions: string[];
  outcomes: {
    name: string; about: string; workingValue: boolean; when: string[]; comments: string[];
    steps: Step[];
  }[];
  constants: { name: string; columns: string[]; rows: string[][] }[];
}

interface Answers {
  decisions: { decisions: string[]; signs: boolean };
  decision: Decision;
  rule: Rule;
  failures: { causes: Cause[]; others: Cause };
  outcomes: { counts: string; guide: string; reading: Reading; csv: string };
  comments: Record<string, string[]>;
  amendable: { parts: Part[] };
  stamp: { stamp: string };
  "what-if": WhatIf;
  preview: Effect;
  record: { summary: string };
}

/** The decision that is open. */
interface Session {
  index: number; decision: Decision; signs: boolean;
  /** The source's comments on each rule. They come after the list is shown. */
  comments: Promise<Record<string, string[]>>;
  /** Reads it again after a change, and says what that was. */
  refresh(message: string): Promise<void>;
}

/** A decision that a reviewer can record, with the form that asks for it. */
interface Proposal {
  title: string; explanation: string; request: Values;
  fields?: HTMLElement[];
  /** What the fields add to the request. Only fields with a name are kept as a draft. */
  read?(): Values;
  /** The fields to mark if the request is refused. */
  suspects?(): HTMLElement[];
}
