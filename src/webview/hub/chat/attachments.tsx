import * as z from "zod/mini";
import { LARGEST_PASTE_BYTES } from "../../../extension/panels/paste-limit";
import { request } from "../../link/bridge";
import { useKept } from "../../link/use-kept";
import { fileName } from "../../parts/files";
import { Icon } from "../../parts/icon";

const paths = z.array(z.string());

/** The editor gives a file of the workspace as an address. A file from elsewhere comes with no path, only its bytes. */
function pathsIn(transfer: DataTransfer): string[] {
  const list = transfer.getData("application/vnd.code.uri-list") || transfer.getData("text/uri-list");
  return list
    .split(/\r?\n/)
    .filter((line) => /^(file|vscode-remote):\/\//.test(line))
    .map((line) => decodeURIComponent(new URL(line).pathname).replace(/^\/(?=[a-z]:)/i, ""));
}

export const holdsFiles = (transfer: DataTransfer) => transfer.files.length + pathsIn(transfer).length > 0;

async function keepCopy(file: File): Promise<string> {
  if (file.size > LARGEST_PASTE_BYTES)
    throw new Error(`${file.name} is over ${LARGEST_PASTE_BYTES / 2 ** 20} MB. Use Attach, which takes larger files.`);
  const address = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. A folder cannot be attached.`));
    reader.readAsDataURL(file);
  });
  return z.string().parse(await request({ type: "keepFile", name: file.name, base64: address.split(",")[1] ?? "" }));
}

/** The files of the message that is being written. */
export function useAttachments(agent: string) {
  const [files, update] = useKept(`files:${agent}`, paths, []);
  const add = (added: string[]) => update((current) => [...new Set([...current, ...added])]);
  return {
    files,
    remove: (removed: string[]) => update((current) => current.filter((file) => !removed.includes(file))),
    pick: async () => add(paths.parse(await request({ type: "pickFiles" }))),
    /** Call it within the event, after which a transfer is empty. */
    async take(transfer: DataTransfer) {
      const copies = [...transfer.files];
      if (copies.length === 0) add(pathsIn(transfer));
      for (const file of copies) add([await keepCopy(file)]);
    },
  };
}

export function Attached({ files, remove }: ReturnType<typeof useAttachments>) {
  if (files.length === 0) return null;
  return (
    <ul class="chips" aria-label="Attachments">
      {files.map((file) => (
        <li key={file} title={file}>
          <Icon icon="file" />
          {fileName(file)}
          <button type="button" aria-label={`Remove ${fileName(file)}`} title="Remove" onClick={() => remove([file])}>
            <Icon icon="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}
