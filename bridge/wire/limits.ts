export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
/** Bytes alone do not bound memory: parsed, `{},` takes twenty times its size. */
export const MAX_VALUES = 2_000_000;
/** The gate examines every key of a request, and other clients wait meanwhile. */
export const MAX_REQUEST_VALUES = 100_000;
export const MAX_NESTING = 256;
export const MAX_OPEN_REQUESTS = 256;
export const MAX_WAITING_PROMPTS = 20;
export const MAX_QUESTION_ROUNDS = 16;
export const MAX_BATCH_CALLS = 25;
