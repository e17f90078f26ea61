import { accessSync, constants, lstatSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { messageOf, OverseerError } from "../base/errors";
import { cannotWrite, replaceFile } from "./files";
import { append, nodeAt, remove } from "./json-edits";
import { readTraces, recordTrace, type Trace, traceSchema } from "./trace-record";
import { makeTracedFolder } from "./traced-files";

type HooksTrace = Extract<Trace, { kind: "hooks" }>;

const BYTE_ORDER_MARK = "\ufeff";
const THE_FILE = "";

/** Adds a group of hooks for each event to a settings file of the person's, in place of any that it added before. */
export function addHooks(home: string, path: string, command: string, groups: Record<string, object>): void {
  const earlier = readTraces(home)
    .map((each) => traceSchema.safeParse(each).data)
    .find((each) => each?.kind === "hooks" && each.path === path);
  const file = readSettings(path);
  const created = earlier?.kind === "hooks" ? [...earlier.created] : [];
  let text = withoutHooks(file?.text ?? "", { command, created: [] });
  if (earlier?.kind === "hooks") text = withoutHooks(text, { command: earlier.command, created: [] });
  if (!file) created.push(THE_FILE);
  if (!nodeAt(text, [])) text = `${text}${/[^\n]$/.test(text) ? "\n" : ""}{}\n`;

  function containerAt(keys: string[], type: "object" | "array"): Node {
    const [key, found] = [keys.at(-1), nodeAt(text, keys)];
    if (found?.type === type) return found;
    if (found || key === undefined) throw unreadable(path, `${keys.join(".") || "its content"} is not an ${type}`);
    const parent = containerAt(keys.slice(0, -1), "object");
    text = append(text, parent, type === "object" ? {} : [], key);
    created.push(keys.join("."));
    return containerAt(keys, type);
  }
  for (const [event, group] of Object.entries(groups)) {
    const list = containerAt(["hooks", event], "array");
    // Last, since Codex remembers by position which of the person's hooks they trust.
    text = append(text, list, group);
  }
  makeTracedFolder(home, dirname(path));
  recordTrace(home, { kind: "hooks", path, command, created: [...new Set(created)] });
  if (file) file.save(text);
  else replaceFile(path, text, 0o600);
}

/** Says whether there were any. Whatever the person has changed since stays. */
export function removeHooks(trace: HooksTrace): boolean {
  const file = readSettings(trace.path);
  if (!file) return false;
  const text = withoutHooks(file.text, trace);
  const isOnlyOurs = trace.created.includes(THE_FILE) && text.trim() === "{}" && lstatSync(trace.path).isFile();
  if (isOnlyOurs) rmSync(trace.path);
  else if (text !== file.text) file.save(text);
  return text !== file.text;
}

function withoutHooks(original: string, { command, created }: Pick<HooksTrace, "command" | "created">): string {
  let text = original;
  for (let ours = findOurs(text, command); ours; ours = findOurs(text, command)) text = remove(text, ours);
  for (const keys of created.filter(Boolean).toReversed()) {
    const node = nodeAt(text, keys.split("."));
    if (node && /^.\s*.$/.test(text.slice(node.offset, node.offset + node.length)) && node.children)
      text = remove(text, node);
  }
  return text;
}

/** One of our hooks, or its group if it has that to itself. */
function findOurs(text: string, command: string): Node | undefined {
  const groups = nodeAt(text, ["hooks"])?.children?.flatMap((event) => event.children?.[1]?.children ?? []) ?? [];
  for (const group of groups) {
    const hooks = findNodeAtLocation(group, ["hooks"])?.children ?? [];
    const ours = hooks.find((hook) => findNodeAtLocation(hook, ["command"])?.value === command);
    if (ours) return hooks.length === 1 ? group : ours;
  }
  return undefined;
}

function readSettings(path: string): { text: string; save(text: string): void } | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  let whole: string;
  try {
    whole = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw unreadable(path, messageOf(error));
  }
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const text = whole.slice(mark.length);
  requireSound(path, text);
  return {
    text,
    save(changed) {
      requireSound(path, changed);
      try {
        accessSync(path, constants.W_OK);
      } catch (error) {
        throw cannotWrite(path, error);
      }
      // Through a link, as people keep such files in a repository of their own.
      replaceFile(realpathSync(path), mark + changed, statSync(path).mode & 0o777);
    },
  };
}

function requireSound(path: string, text: string): void {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error)
    throw unreadable(
      path,
      `${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split("\n").length}`,
    );
  for (const node of [root, nodeAt(text, ["hooks"])].filter((each) => each?.type === "object")) {
    const keys = node?.children?.map((property) => property.children?.[0]?.value) ?? [];
    const repeated = keys.find((key, index) => keys.indexOf(key) < index && (node !== root || key === "hooks"));
    if (repeated) throw unreadable(path, `"${repeated}" is there twice`);
  }
}

function unreadable(path: string, why: string): OverseerError {
  return new OverseerError(
    "refused",
    `${path} cannot be read as settings (${why}), and was left as it is. Repair it, then try again.`,
  );
}
