import "./composer.css";
import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { Button } from "../../kit/controls";
import { TextBox } from "../../kit/fields";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { Icon } from "../../parts/icon";
import { ErrorNotice } from "../../parts/notice";
import { Attached, holdsFiles, useAttachments } from "./attachments";
import { useSkillCompletion } from "./skill-completion";

function hintFor({ name, kind, state }: Agent): string {
  if (state === "off") return `Your messages wait until ${name} is switched on.`;
  if (state === "paused") return "Your messages are kept until it carries on.";
  return kind === "agent" ? "Type / for skills. Paste a file, or hold Shift and drop it." : "Type / for skills.";
}

export function Composer({ agent, onSent }: { agent: Agent; onSent(): void }) {
  const [text, updateText] = useKept(`message:${agent.id}`, z.string(), "");
  const [isDropTarget, setIsDropTarget] = useState(false);
  const attachments = useAttachments(agent.id);
  const { run, error } = useAction();
  const skills = useSkillCompletion(agent, text, (completed) => updateText(() => completed));
  const { files } = attachments;
  const isBlank = !text.trim() && files.length === 0;

  function send() {
    if (isBlank) return;
    run(async () => {
      await call("agents.send", { agent: agent.id, text: text.trim() || undefined, files });
      // Whatever was typed in the meantime stays.
      updateText((current) => (current.startsWith(text) ? current.slice(text.length) : current));
      attachments.remove(files);
      onSent();
    });
  }

  function receive(event: Event, transfer: DataTransfer | null) {
    setIsDropTarget(false);
    if (!transfer || !holdsFiles(transfer)) return;
    event.preventDefault();
    run(async () => {
      if (agent.kind === "overseer") throw new Error("An overseer reads no files. Paste the text.");
      await attachments.take(transfer);
    });
  }

  function onDragOver(event: DragEvent) {
    event.preventDefault();
    setIsDropTarget(true);
  }

  return (
    <>
      <ErrorNotice error={error} />
      {skills.list}
      <fieldset
        class="composer"
        aria-label="New message"
        data-drop-target={isDropTarget}
        onDragEnter={onDragOver}
        onDragOver={onDragOver}
        onDragLeave={() => setIsDropTarget(false)}
        onDrop={(event) => receive(event, event.dataTransfer)}
        // Some programs copy text together with a picture of it.
        onPaste={(event) => event.clipboardData?.types.includes("text/rtf") || receive(event, event.clipboardData)}
      >
        <Attached {...attachments} />
        <TextBox
          label="Message"
          placeholder={`Message ${agent.name}`}
          value={text}
          onChange={(typed) => updateText(() => typed)}
          onSubmit={send}
          completion={skills.completion}
        />
        <div class="composer-bar">
          {agent.kind === "agent" && (
            <Button look="quiet" onPress={() => run(attachments.pick)}>
              <Icon icon="attach" />
              Attach
            </Button>
          )}
          <span>{hintFor(agent)}</span>
          {agent.isInTurn && (
            <Button look="secondary" onPress={() => run(() => call("agents.cancel", { agent: agent.id }))}>
              <Icon icon="stop-circle" />
              Stop
            </Button>
          )}
          <Button isDisabled={isBlank} onPress={send}>
            Send
          </Button>
        </div>
      </fieldset>
    </>
  );
}
