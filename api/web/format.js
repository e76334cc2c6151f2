// Numbers and names as people read them.

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} n */
export const rounded = (n) => n.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} fraction */
export const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;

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

/** @param {Job} job */
export function subtitle(job) {
  const when = new Date(job.created_at);
  const today = when.toDateString() === new Date().toDateString();
  return `${job.kind} · ${when.toLocaleString("en", today ? { timeStyle: "short", hourCycle: "h23" } : { month: "short", day: "numeric" })}`;
}

/** @param {Job} job */
export const isActive = (job) => job.status === "queued" || job.status === "running";
