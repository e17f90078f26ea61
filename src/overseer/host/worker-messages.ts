import * as z from "zod/mini";
import { LOG_LEVELS } from "../base/log";

export const workerOptions = z.object({ home: z.string(), runtime: z.string(), cliPath: z.string() });
export type WorkerOptions = z.infer<typeof workerOptions>;

/** What the host's thread tells its window. Any message the other way asks it to stop. */
export const workerMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hosting") }),
  z.object({ type: z.literal("failed"), message: z.string() }),
  z.object({ type: z.literal("log"), level: z.enum(LOG_LEVELS), message: z.string() }),
]);
export type WorkerMessage = z.infer<typeof workerMessage>;
