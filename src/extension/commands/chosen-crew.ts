import * as z from "zod/mini";
import type { OutputOf } from "../../overseer/api/operations";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { pick } from "../prompts";
import { isAtWork } from "../views/contexts";

type Crew = OutputOf<"crews.list">["items"][number];

const aboutCrew = z.object({ agent: z.string() });

/** The crew whose lead the command was given, or else the one that the person picks. */
export async function chosenCrew(
  host: HostAccess,
  argument: unknown,
  fits: (crew: Crew) => boolean = isAtWork,
  whenNone = "No crew is at work.",
): Promise<string | undefined> {
  const given = aboutCrew.safeParse(argument).data?.agent;
  if (given) return given;
  const crews = (await host.call("crews.list", {})).items.filter(fits);
  if (crews.length === 0) return void tell("info", whenNone);
  const items = crews.map(({ id, name, stage, goal }) => ({ id, label: name, description: stage, detail: goal }));
  return (items.length === 1 ? items[0] : await pick(items, { title: "Which crew?" }))?.id;
}
