// Numbers and names as people read them.

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number | null | undefined} fraction */
export const percent = (fraction) => (typeof fraction === "number" ? `${(100 * fraction).toFixed(1)}%` : "–");

/** @param {number | null | undefined} n @param {number} digits the fewest significant ones */
export function figure(n, digits = 3) {
  if (n === null || n === undefined) return "–";
  const size = Math.abs(n);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return n.toExponential(digits - 1);
  return n.toLocaleString("en", size >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits });
}

/** @param {number} n */
export const bytes = (n) => (n < 1e3 ? `${n} B` : n < 1e6 ? `${figure(n / 1e3)} kB` : `${figure(n / 1e6)} MB`);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.ceil(1000 * seconds)} ms`;
  return seconds < 120 ? `${figure(seconds, 2)} s` : `${figure(seconds / 60, 2)} min`;
}

/** @param {Job} job */
export const title = (job) => job.name || job.id;

/** @param {string} time */
export function when(time) {
  const date = new Date(time);
  const day = date.toDateString() !== new Date().toDateString() && /** @type {const} */ ({ month: "short", day: "numeric" });
  return date.toLocaleString("en", { ...day, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

/** @param {Job} job */
export const subtitle = (job) => `${job.kind} · ${when(job.created_at)}`;

/** @param {NetworkStructure} structure */
export const shape = ({ inputs, hidden, outputs, experts }) => `${experts ? `${experts} experts: ` : ""}${[inputs, ...(hidden ?? []), outputs].join(" → ")}`;

/** @param {string} name @returns the name as the start of a file's */
export const fileStem = (name) => [...name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 60).join("").replace(/^-|-$/g, "") || "netbreed";

/** @param {Job} job */
export const isActive = (job) => job.status === "queued" || job.status === "running";
