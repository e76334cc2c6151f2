// The addresses of the views, and moving between them.

/** @type {Record<string, string>} */
const sections = { job: "jobs", ds: "datasets", net: "networks" };

/** @param {string} id of a job, dataset or network */
export const addressOf = (id) => `#/${sections[id.split("_")[0]]}/${id}`;

/** @param {Job} job @param {string} [field] one to go straight to @returns the form that runs it again */
export function againAddress({ id, spec }, field) {
  const query = new URLSearchParams({ job: id, ...(field && { field }) });
  return `${spec.data?.target ? addressOf(spec.data.dataset ?? "") : "#/patterns"}?${query}`;
}

/** @param {string[]} ids of jobs */
export const compareAddress = (ids) => `#/compare?${new URLSearchParams(ids.map((id) => ["job", id]))}`;

/**
 * Leaves the view at once, so that it cannot act a second time.
 * @param {string} hash
 * @param {{replace?: boolean}} [how] replace keeps Back from returning to it
 */
export function go(hash, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new Event("hashchange"));
}

/** Puts a choice in the address, so that a reload or a link keeps it. @param {Record<string, string>} query */
export const keepInAddress = (query) => history.replaceState(null, "", `${location.hash.split("?")[0]}?${new URLSearchParams(query)}`);
