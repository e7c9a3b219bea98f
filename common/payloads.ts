import * as z from 'zod';

// The parts that the operations' payloads are made of.

export const nothing = z.strictObject({});
export const text = z.string().max(4096);
export const instance = z.strictObject({ instanceId: text });
