import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as acp from "@agentclientprotocol/sdk";
import { OverseerError } from "../../overseer/base/errors";
import { LIMITS } from "../../overseer/base/limits";
import { fenced, plainText } from "../../overseer/base/text";

/** An ACP prompt as a message. Images, and context too long to quote, are files that last until `send` has ended. */
export async function withMessage<Result>(
  blocks: acp.ContentBlock[],
  send: (message: { text: string; files: string[] }) => Promise<Result>,
): Promise<Result> {
  const attachments: { name: string; bytes: Buffer }[] = [];
  const attach = (name: string, bytes: Buffer) => {
    attachments.push({
      name: `${attachments.length + 1}-${name.replace(/[^\p{L}\p{N}.-]+/gu, "-").slice(-80)}`,
      bytes,
    });
    return "";
  };
  let quoteRoom = LIMITS.text / 2;

  function wordsOf(block: acp.ContentBlock): string {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") return ` ${placeOf(block.uri)} `;
    if (block.type !== "resource") return attach(block.mimeType.replace("/", "."), Buffer.from(block.data, "base64"));
    const { resource } = block;
    const place = placeOf(resource.uri);
    if ("text" in resource && resource.text.length <= quoteRoom) {
      quoteRoom -= resource.text.length;
      return `\n${place}:\n${fenced(resource.text)}\n`;
    }
    const bytes = "text" in resource ? Buffer.from(resource.text) : Buffer.from(resource.blob, "base64");
    return ` ${place} ${attach(place.replace(/^.*[\\/]/, ""), bytes)}`;
  }

  const text = plainText(blocks.map(wordsOf).join("").trim());
  if (attachments.length > LIMITS.filesPerMessage)
    throw new OverseerError("invalid", `prompt: attach at most ${LIMITS.filesPerMessage} images and files.`);
  if (attachments.length === 0) return send({ text, files: [] });
  const folder = await mkdtemp(join(tmpdir(), "overseer-acp-"));
  try {
    await Promise.all(attachments.map(({ name, bytes }) => writeFile(join(folder, name), bytes)));
    return await send({
      text: text || "See what I attached.",
      files: attachments.map(({ name }) => join(folder, name)),
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A fragment names the selected lines. */
function placeOf(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash;
  } catch {
    return uri;
  }
}
