import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { type ListingOptions, listing, show } from "./listing";
import { print } from "./output";

export function addCollisionCommands(program: Command, client: HostClient): void {
  listing(program.command("collisions"))
    .description("list the live sessions that change the same files or would conflict on merge")
    .action(async (options: ListingOptions) => {
      const { items } = await client.call("collisions.list", {});
      show(items, options, "No sessions collide.", (all) => {
        for (const { project, text } of all) print(`${project}: ${text}`);
      });
    });
}
