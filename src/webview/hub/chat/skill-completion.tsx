import "./skill-completion.css";
import { useEffect, useState } from "preact/hooks";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";

/** Offers the agent's skills while the message is a slash and the start of a name. */
export function useSkillCompletion(agent: Agent, text: string, replaceText: (text: string) => void) {
  const typed = /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase();
  const [skills, setSkills] = useState<{ name: string; description: string }[]>([]);
  const [cursor, setCursor] = useState({ text, index: 0, isClosed: false });
  const isTyping = typed !== undefined;
  useEffect(() => {
    // With no list the name can still be typed.
    if (isTyping)
      call("skills.list", { agent: agent.id }).then(
        ({ items }) => setSkills(items),
        () => undefined,
      );
  }, [isTyping, agent.id]);

  const { index, isClosed } = cursor.text === text ? cursor : { index: 0, isClosed: false };
  const matches = skills
    .filter(({ name }) => isTyping && !isClosed && name.includes(typed))
    .sort((one, other) => one.name.indexOf(typed ?? "") - other.name.indexOf(typed ?? ""));
  const chosen = matches[index];

  function onKey({ key, shiftKey }: KeyboardEvent): boolean {
    if (!chosen || shiftKey) return false;
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1, Escape: 0 }[key];
    if (step !== undefined) setCursor({ text, index: (index + step) % matches.length, isClosed: key === "Escape" });
    else if (key === "Tab" || key === "Enter") replaceText(`/${chosen.name} `);
    else return false;
    return true;
  }

  const list = chosen && (
    <div id="skill-choices" class="skill-choices" role="listbox" aria-label="Skills">
      {matches.map(({ name, description }) => (
        <div
          key={name}
          id={`skill-${name}`}
          role="option"
          tabIndex={-1}
          aria-selected={name === chosen.name}
          ref={(row) => void (name === chosen.name && row?.scrollIntoView({ block: "nearest" }))}
          onMouseDown={(event) => {
            // The box keeps the focus.
            event.preventDefault();
            replaceText(`/${name} `);
          }}
        >
          <strong>/{name}</strong> {description}
        </div>
      ))}
    </div>
  );
  return { list, completion: chosen && { onKey, listId: "skill-choices", chosenId: `skill-${chosen.name}` } };
}
