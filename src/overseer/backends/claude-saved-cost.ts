import { existsSync } from "node:fs";
import { open, readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { parseJson } from "./parse-json";
import { userFolder } from "./program-folders";

const costState = z.object({ type: z.literal("cost-state"), totalCostUSD: z.number().nonnegative() });

/**
 * Claude saves a conversation's running cost only when it exits cleanly, and carries on from the last one saved. So
 * only its transcript says where the count will start. Undefined when that is out of reach.
 */
export async function savedCostUsd(conversation: string, env: NodeJS.ProcessEnv): Promise<number | undefined> {
  const user = userFolder(env);
  const config = env.CLAUDE_CONFIG_DIR ?? (user && join(user, ".claude"));
  if (!config) return undefined;
  try {
    const projects = await readdir(join(config, "projects"));
    const paths = projects.map((project) => join(config, "projects", project, `${basename(conversation)}.jsonl`));
    const transcript = paths.find((path) => existsSync(path));
    if (!transcript) return undefined;
    let costUsd = 0;
    for await (const line of (await open(transcript)).readLines()) {
      if (line.includes('"cost-state"')) costUsd = parseJson(costState, line)?.totalCostUSD ?? costUsd;
    }
    return costUsd;
  } catch {
    return undefined;
  }
}
