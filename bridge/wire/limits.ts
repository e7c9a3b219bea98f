export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
export const MAX_NESTING = 256;
export const MAX_OPEN_REQUESTS = 256;
export const MAX_WAITING_PROMPTS = 20;
export const MAX_QUESTION_ROUNDS = 16;
export const MAX_BATCH_CALLS = 25;
