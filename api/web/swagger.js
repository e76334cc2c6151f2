// Starts the Swagger UI, and carries ids from one example to the next.

import { watchTheme } from "./theme.js";

/** @type {Record<string, string | undefined>} */
const last = {};

/** @param {string} text */
const withIds = (text) => text.replace(/LAST_(JOB|NETWORK)/g, (name) => last[name] ?? name);

watchTheme();
SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger",
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
  /** @param {{url: string, body: unknown}} request */
  requestInterceptor(request) {
    request.url = withIds(request.url);
    if (typeof request.body === "string") request.body = withIds(request.body);
    return request;
  },
  /** @param {{obj?: Partial<Job>}} response */
  responseInterceptor(response) {
    const job = response.obj;
    if (job?.id?.startsWith("job_")) Object.assign(last, { LAST_JOB: job.id, LAST_NETWORK: job.result?.network });
    return response;
  },
});
