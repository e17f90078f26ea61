import { Button, type ButtonProps } from "../../kit/controls";
import { useAction } from "../../link/use-action";
import { ErrorNotice } from "../../parts/notice";

/** Calls the host, and shows a refusal beside itself. */
export function ActionButton({ action, ...button }: Omit<ButtonProps, "onPress"> & { action(): Promise<unknown> }) {
  const { run, error } = useAction();
  return (
    <>
      <Button {...button} onPress={() => run(action)} />
      <ErrorNotice error={error} />
    </>
  );
}
