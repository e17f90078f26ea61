import type { PanelCommand } from "../../extension/panels/messages";
import { Button, type ButtonProps } from "../kit/controls";
import { useCommand } from "../link/use-command";
import { Icon } from "./icon";
import { ErrorNotice } from "./notice";

export function CommandButton({ command, ...button }: Omit<ButtonProps, "onPress"> & { command: PanelCommand }) {
  const { execute, error } = useCommand();
  return (
    <>
      <Button {...button} onPress={() => execute(command)} />
      <ErrorNotice error={error} />
    </>
  );
}

export function ShowTerminalButton({ terminal }: { terminal: number | null | undefined }) {
  if (!terminal) return null;
  return (
    <CommandButton look="quiet" command={{ name: "overseer.showTerminal", argument: { terminal } }}>
      <Icon icon="terminal" />
      Show terminal
    </CommandButton>
  );
}
