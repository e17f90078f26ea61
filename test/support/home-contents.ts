import { collectPages } from "../../src/overseer/api/paging";
import { homePaths } from "../../src/overseer/base/home";
import { systemDisk } from "../../src/overseer/store/disk";
import type { TestHost } from "./test-host";

/** Everything in a home that the person can read, through the operations that they read it with. */
export async function homeContents({ person, home }: TestHost) {
  const all = (name, input = {}) => collectPages((page) => person.call(name, { ...input, ...page }));
  const agents = (await person.call("agents.list", {})).items;
  const ofEach = async (name, some) =>
    (await Promise.all(some.map(({ id }) => person.call(name, { agent: id })))).flatMap(({ items }) => items);
  const standing = agents.filter(({ kind }) => kind === "agent");
  return {
    settings: (await person.call("settings.get", {})).settings,
    agents,
    inbox: await all("inbox.list"),
    sessions: await all("sessions.list"),
    ledger: await all("ledger.list"),
    messages: await all("agents.messages", { agent: "global" }),
    transcript: await all("sessions.transcript", { session: agents[0].sessionId }),
    memories: await ofEach("memory.read", agents),
    wakes: await ofEach("wakes.list", standing),
    checkIns: await person.call("checkIns.list", { agent: "global" }),
    archivedCardFiles: systemDisk.list(homePaths(home).archive("cards")).filter((name) => name.endsWith(".rows")),
  };
}
