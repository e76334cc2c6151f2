// The parts of the API's answers that the page reads.

/** A request to the API, which can be sent or shown as a curl command. */
interface Call {
  method?: "POST" | "DELETE";
  path: string;
  json?: unknown;
  file?: File;
  /** The name to save the answer under. */
  saveAs?: string;
}

interface List<T> { items: T[]; next?: string | null }

interface Column { name: string; type: string; missing: number; reason?: string }
interface Dataset { id: string; name: string; rows: number; columns: Column[]; warnings?: string[]; patterns?: boolean }

interface JobProgress { step: number; steps: number; best_error: number | null }
interface Score { rows: number; error: number; rmse?: number; r2?: number; error_rate?: number }
interface Result {
  network?: string;
  parameters: number;
  stopped_by: string;
  seconds: number;
  rows_trained: number;
  train?: Score;
  validation?: Score;
  test?: Score;
  baseline?: Score;
  importance?: { column: string; increase: number }[];
  experts?: { share: number; idle: boolean }[];
}
interface Job {
  id: string;
  kind: "backprop" | "modular" | "evolve" | "landscape";
  name?: string;
  status: "queued" | "running" | "succeeded" | "failed" | "cancelled";
  spec: { landscape?: { x: { steps: number }; y: { steps: number } | null } };
  progress: JobProgress;
  result?: Result | null;
  warnings?: string[];
  error?: string | null;
  created_at: string;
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
interface FrontEntry { network: string; parameters: number; bytes: number; error: number }

interface NetworkInput { name: string; type: string; categories?: string[]; origin?: string; fill?: number; offset?: number }
interface Network {
  id: string;
  structure: { inputs: number; outputs: number; parameters: number };
  inputs?: NetworkInput[];
  outputs?: { name: string; classes?: string[] }[];
}
interface Prediction {
  outputs?: number[][];
  predictions?: (string | number | Record<string, number>)[];
  probabilities?: Record<string, number>[];
  gates?: number[][];
}

interface Landscape {
  x_label: string;
  y_label?: string;
  minimum: { x: number; y: number; error: number } | null;
  expression?: { plain: string; terms?: string[] };
}

/** What an element can hold. Strings become text, never markup. */
type Child = Node | string | false | null | undefined;
