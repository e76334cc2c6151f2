// Starts the Swagger UI, and carries ids from one example to the next.

import { watchTheme } from "./theme.js";

/** @type {Record<string, string | undefined>} */
const last = {};

/** @param {string} text */
const withIds = (text) => text.replace(/LAST_(JOB|NETWORK)/g, (name) => last[name] ?? name);

watchTheme();
const spec = await (await fetch("openapi.json")).json();
// The UI starts with the first type of body, and the examples that follow need this one's table.
const upload = spec.paths["/v1/datasets"].post.requestBody;
upload.content = { "text/csv": upload.content["text/csv"], ...upload.content };

SwaggerUIBundle({
  spec,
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
