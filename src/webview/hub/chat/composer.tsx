import * as z from "zod/mini";
import { Button } from "../../kit/controls";
import { TextBox } from "../../kit/fields";
import { call, request } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { fileName } from "../../parts/files";
import { Icon } from "../../parts/icon";
import { ErrorNotice } from "../../parts/notice";
import { useSkillCompletion } from "../settings/skills";

const paths = z.array(z.string());

export function Composer({ agent, onSent }: { agent: Agent; onSent(): void }) {
  const [text, updateText] = useKept(`message:${agent.id}`, z.string(), "");
  const [files, updateFiles] = useKept(`files:${agent.id}`, paths, []);
  const { run, error } = useAction();
  const skills = useSkillCompletion(agent, text, (completed) => updateText(() => completed));
  const isBlank = !text.trim() && files.length === 0;

  function send() {
    if (isBlank) return;
    run(async () => {
      await call("agents.send", { agent: agent.name, text: text.trim() || undefined, files });
      // Whatever was typed in the meantime stays.
      updateText((current) => (current.startsWith(text) ? current.slice(text.length) : current));
      updateFiles((current) => current.filter((file) => !files.includes(file)));
      onSent();
    });
  }

  async function attach() {
    const picked = paths.parse(await request({ type: "pickFiles" }));
    updateFiles((current) => [...new Set([...current, ...picked])]);
  }

  return (
    <>
      <ErrorNotice error={error} />
      {files.length > 0 && (
        <div class="row">
          {files.map((file) => (
            <span key={file} title={`Remove ${file}`}>
              <Button look="secondary" onPress={() => updateFiles((all) => all.filter((each) => each !== file))}>
                {fileName(file)}
                <Icon icon="close" />
              </Button>
            </span>
          ))}
        </div>
      )}
      {skills.list}
      <div class="compose">
        <TextBox
          label="Message"
          placeholder={`Message ${agent.name}`}
          value={text}
          onChange={(typed) => updateText(() => typed)}
          onSubmit={send}
          completion={skills.completion}
        />
        {agent.kind === "agent" && (
          <Button look="secondary" onPress={() => run(attach)}>
            <Icon icon="attach" />
            Attach
          </Button>
        )}
        {agent.isInTurn && (
          <Button look="secondary" onPress={() => run(() => call("agents.cancel", { agent: agent.name }))}>
            Stop
          </Button>
        )}
        <Button isDisabled={isBlank} onPress={send}>
          Send
        </Button>
      </div>
    </>
  );
}
