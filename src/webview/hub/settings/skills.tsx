import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useResource } from "../../link/use-resource";
import { CommandButton } from "../../parts/command-button";
import { Loaded } from "../../parts/loaded";
import { Notice } from "../../parts/notice";

const FROM = { "built-in": "built in", person: "yours", own: "its own" };

export function SkillList({ agent }: { agent: Agent }) {
  // An agent writes its skills during a turn, whose end changes its session.
  const skills = useResource(() => call("skills.list", { agent: agent.id }), ["sessions"]);
  return (
    <>
      <Loaded resource={skills}>
        {({ items, broken, personsFolder }) => (
          <>
            {broken.map((fault) => (
              <Notice key={fault} tone="warning">
                {fault}
              </Notice>
            ))}
            {items.map(({ name, from, description }) => (
              <p key={name}>
                <strong>/{name}</strong> <span class="muted">({FROM[from]})</span>
                <br />
                {description}
              </p>
            ))}
            <p class="written muted">Give every agent a skill as NAME/SKILL.md in {personsFolder}</p>
          </>
        )}
      </Loaded>
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.openAgentFile", argument: { agent: agent.name } }}>
          Open AGENT.md
        </CommandButton>
      </div>
    </>
  );
}
