// The page's own shapes, and the parts of the API's answers that it reads.

/** What an element can hold. Strings become text, never markup. */
type Child = Node | string | false | null | undefined;
/** Makes a view. The signal aborts when the user leaves it. */
type View = (signal: AbortSignal, id: string, query: URLSearchParams) => Promise<Child>;
/** Makes the cards of a job that has ended, with its notices among them. */
type Panel = (job: Job, notices: Element, signal: AbortSignal, query: URLSearchParams) => Child[];
type Figure = [label: string, value: string, note?: string];
interface State<T> { get(): T; set(value: T): void; watch(changed: () => void, signal: AbortSignal): void }

/** A file of the user's, which is opened anew for each request. */
interface Source { name: string; open(): Promise<File> }
type Query = Record<string, string | number | boolean | string[] | null | undefined>;
/** The options that a file is read with. */
type Reading = Query & { type?: string[]; missing?: string[] };
/** Reads a table's file again. */
interface Reread { reading: State<Reading>; apply(): void }
/** A request to the API, which can be sent or shown as a curl command. */
interface Call {
  method?: "POST" | "PUT" | "DELETE";
  path: string;
  json?: object;
  file?: Source;
  accept?: string;
  /** The name to save the answer under. */
  saveAs?: string;
}

/** The fields of a spec by path, such as "training.epochs". */
type Settings = Record<string, unknown>;
/** What a new job starts from: an example, or a job that is run again. */
interface Template { key: string; name: string; settings: Settings; job?: Job }
interface Schema { type?: string; description?: string; enum?: string[]; items?: Schema; properties?: Record<string, Schema>; allOf?: { $ref: string }[] }
type SpecField = Schema & { path: string };
interface RowField { name: string; type: string; categories?: string[]; typical: string }

declare function SwaggerUIBundle(options: object): void;

interface List<T> { items: T[]; next?: string | null }

type Cell = string | number;
interface Column { name: string; type: string; missing: number; reason?: string; sample?: Cell[]; min?: Cell; max?: Cell; unit?: string }
interface Dataset { id: string; name: string; rows: number; columns: Column[]; warnings?: string[]; patterns?: boolean; built_in?: boolean; created_at?: string }

interface JobProgress { stage: string; step: number; steps: number; best_error: number | null; seconds: number }
interface Score {
  rows: number;
  error: number;
  error_rate?: number;
  auc?: number;
  per_class?: Record<string, { rows: number; precision?: number; recall?: number }>;
  per_target?: Record<string, Score>;
}
interface Result {
  network?: string;
  verdict?: string;
  parameters: number;
  stopped_by: string;
  seconds: number;
  train?: Score;
  validation?: Score;
  test?: Score;
  baseline?: Score;
  importance?: { column: string; increase: number }[];
  experts?: { share: number; idle: boolean }[];
}
interface LandscapeAxis { weights?: string[] | null }
interface Spec {
  data?: { dataset?: string; target?: string | string[]; metric?: string; time?: string };
  budget?: { seconds: number | null };
  landscape?: { x: LandscapeAxis; y: LandscapeAxis | null; fixed: Record<string, number> | null };
}
interface Job {
  id: string;
  kind: "backprop" | "modular" | "evolve" | "landscape";
  name?: string;
  status: "queued" | "running" | "succeeded" | "failed" | "cancelled";
  spec: Spec;
  progress: JobProgress;
  result?: Result | null;
  warnings?: string[];
  error?: string | null;
  created_at: string;
  started_at: string | null;
}

interface Member {
  member: number;
  parents: number[] | null;
  hidden: number[] | null;
  experts?: number;
  parameters: number;
  error: number | null;
  recipe?: { activation: string };
  champion?: boolean;
}
interface FrontEntry { network: string; parameters: number; bytes: number; error: number; test?: Score }

interface NetworkInput {
  name: string;
  type: string;
  categories?: string[];
  origin?: string;
  fill?: number;
  offset?: number;
  window?: { column?: string; summary?: string; series?: string; offset?: number };
}
interface NetworkRange { mode?: string; quantiles?: number[] }
interface NetworkStructure { inputs: number; outputs: number; hidden: number[] | null; experts?: number; parameters: number }
interface Network {
  id: string;
  structure: NetworkStructure;
  inputs?: NetworkInput[];
  ranges?: NetworkRange[];
  outputs?: { name: string; classes?: string[]; labels?: string[]; positive?: string; threshold?: number }[];
  calibration?: { scores: number[] };
}
interface NetworkSummary { id: string; name?: string; structure: NetworkStructure; job?: string; created_at: string }
interface Alias { name: string; network: string; updated_at: string; history?: { version: number; network: string; created_at: string }[] }

interface Prediction {
  outputs?: number[][];
  predictions?: (Cell | Record<string, number>)[];
  probabilities?: Record<string, number>[];
  gates?: number[][];
  intervals?: number[][];
  base?: number | number[];
  contributions?: Record<string, number>[];
  warnings?: string[];
}
interface FilePreview { rows: number; columns: string[]; warnings?: string[] }

interface Landscape {
  x_label: string;
  y_label?: string;
  minimum: { x: number; y: number; error: number } | null;
  expression?: { plain: string; terms?: string[]; inputs?: number[][]; targets?: number[][] };
}
