import { BrowserSignIns } from "../agents/servers/browser-sign-ins";
import { ServerCatalog } from "../agents/servers/catalog";
import { ServerNotices } from "../agents/servers/notices";
import { Servers } from "../agents/servers/servers";
import { SignIns } from "../agents/servers/sign-ins";
import { ServerVetting } from "../agents/servers/vetting";
import type { Changes } from "../api/changes";

type Built = "serverCatalog" | "vetting" | "signIns" | "onChange";
type Needs = Omit<ConstructorParameters<typeof Servers>[0], Built> &
  ConstructorParameters<typeof ServerVetting>[0] & { changes: Changes };

/** Wires the MCP servers that agents use. */
export function wireServers(needs: Needs) {
  const { agents, changes } = needs;
  const serverCatalog = new ServerCatalog(needs);
  const signIns = new SignIns(needs);
  const onChange = () => changes.announce(["servers"]);
  const servers = new Servers({ ...needs, serverCatalog, signIns, onChange, vetting: new ServerVetting(needs) });
  const browserSignIns = new BrowserSignIns({
    ...needs,
    signIns,
    onSignedIn(url) {
      servers.noteSignIn(url);
      onChange();
    },
  });
  return {
    ...{ serverCatalog, signIns, servers, browserSignIns },
    serverNotices: new ServerNotices({ agents, serverCatalog, signIns, servers }),
    connectionFor(agentId: string | undefined, name: string) {
      const agent = agents.find(agentId ?? "");
      const server = agent && serverCatalog.of(agent).servers.find((each) => each.name === name);
      return server && servers.connectionOf(agent, server);
    },
  };
}
