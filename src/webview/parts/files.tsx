import { CommandButton } from "./command-button";
import { Icon } from "./icon";

export const fileName = (path: string) => path.split(/[\\/]/).at(-1);

/** Each opens in the editor. */
export function Files({ paths }: { paths: string[] }) {
  if (paths.length === 0) return null;
  return (
    <div class="row">
      {paths.map((path) => (
        <span key={path} title={path}>
          <CommandButton look="secondary" command={{ name: "overseer.openFile", argument: { path } }}>
            <Icon icon="file" />
            {fileName(path)}
          </CommandButton>
        </span>
      ))}
    </div>
  );
}
