import * as z from "zod/mini";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { ErrorNotice } from "../../parts/notice";

export function ProtectedPaths({ agent }: { agent: Agent }) {
  const [typed, updateTyped] = useKept<string | null>(`protect:${agent.id}`, z.nullable(z.string()), null);
  const { run, error } = useAction();
  const own = agent.settings.protect ?? [];
  const inForce = agent.inForce.protect ?? [];
  const ofFleet = inForce.filter((path) => !own.includes(path));

  async function save() {
    // A comma separates only where another whole path begins.
    const paths = (typed ?? "").split(/\n|,\s*(?=["']?[~/])/).filter((line) => line.trim());
    await call("agents.set", { agent: agent.id, protect: paths.length > 0 ? paths : null });
    updateTyped((latest) => (latest === typed ? null : latest));
  }

  return (
    <section class="agent-section">
      <h2 id="protected-paths">Protected paths</h2>
      <p id="protected-paths-help" class="muted">
        One to a line. The system makes them read-only for this agent and all that it runs, and hides your credential
        from it. {inForce.length === 0 && "With none, it runs with no sandbox."}
        {ofFleet.length > 0 && `Every agent also has ${ofFleet.join(", ")}.`}
      </p>
      <textarea
        class="field"
        rows={1}
        placeholder="~/Documents"
        aria-labelledby="protected-paths"
        aria-describedby="protected-paths-help"
        value={typed ?? own.join("\n")}
        onInput={({ currentTarget: { value } }) => updateTyped(() => value)}
      />
      <ErrorNotice error={error} />
      <div class="row">
        <Button look="secondary" isDisabled={typed === null || typed === own.join("\n")} onPress={() => run(save)}>
          Set paths
        </Button>
      </div>
    </section>
  );
}
