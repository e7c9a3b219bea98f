import type { CallToolResult, InputRequest } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Data } from '../data.ts';

export type Arguments = Record<string, unknown>;

/** What a running tool can use in the modern era. In the legacy era it is empty. */
export interface Call {
  signal?: AbortSignal;
  report?: (done: number, total: number, message: string) => Promise<void>;
  answer?: Arguments;
}

export interface Tool<Input = Arguments> {
  name: string;
  description: string;
  scope: `${string}:${'read' | 'write'}`;
  input: z.ZodRawShape;
  /** The argument that the modern era mirrors in an HTTP header. */
  header?: { argument: string; name: string };
  /** Having one makes the tool Tier-2. */
  preview?(data: Data, input: Input): object;
  /** Asked before the tool runs, in the modern era. */
  question?(data: Data, input: Input, origin: string): InputRequest;
  run(data: Data, input: Input, call: Call): object | Promise<object>;
}

/** Infers each method's input from the shape, which the instance checks before it calls them. */
export function tool<Shape extends z.ZodRawShape>(
  definition: Tool<z.output<z.ZodObject<Shape>>> & { input: Shape },
): Tool {
  return definition as Tool;
}

/** JSON that is already text, since JavaScript's numbers cannot hold an 18-digit id. */
export class JsonText {
  readonly result: CallToolResult;

  constructor(text: string) {
    this.result = textResult(text);
  }
}

export function textResult(text: string, isError = false): CallToolResult {
  return { content: [{ type: 'text', text }], isError };
}

export function idOf(entity: string): z.ZodNumber {
  return z
    .int()
    .positive()
    .describe(`Id of the ${entity.replaceAll('_', ' ')}`);
}

export function limitOf(usual: number, most = 500): z.ZodDefault<z.ZodNumber> {
  return z.int().min(1).max(most).default(usual).describe('Maximum number of rows');
}
