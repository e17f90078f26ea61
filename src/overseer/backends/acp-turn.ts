import type * as acp from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { Interject, SessionRequest, TurnListener } from "./backend";
import { isOwnToolCall } from "./own-tool-calls";
import type { Quirks } from "./quirks";
import { ContextGrowth, NO_TOKENS } from "./turn-usage";

const SIGNS_OF_WORK = ["agent_thought_chunk", "agent_message_chunk", "tool_call_update", "plan", "compaction_update"];
const SIGNS_OF_SPENDING = ["usage_update", "tool_call", "tool_call_update"];
const EDITS = ["edit", "delete", "move"];
const NOT_FOR_READERS = [...EDITS, "execute", "switch_mode"];

const commandInput = z
  .object({
    command: z.string().or(z.array(z.string())),
    cwd: z.unknown(),
    workdir: z.unknown(),
    dir_path: z.unknown(),
  })
  .partial();

/** What the agent says and asks during one prompt. */
export class AcpTurn {
  private readonly toolCalls = new Map<string, acp.ToolCallUpdate>();
  private readonly runningTools = new Set<string>();
  private readonly compactions = new Set<string>();
  private readonly openRequests = new Set<(choice: undefined) => void>();
  private readonly growth = new ContextGrowth();
  isCancelled = false;

  constructor(
    readonly listener: TurnListener,
    private readonly quirks: Quirks,
    private readonly request: SessionRequest,
    private readonly interject?: Interject,
  ) {}

  /** The protocol wants every open permission request answered when a turn is cancelled. */
  cancel(): void {
    this.isCancelled = true;
    for (const withdraw of this.openRequests) withdraw(undefined);
  }

  onUpdate(update: acp.SessionUpdate, costSoFarUsd: number | null): void {
    const { listener } = this;
    if (update.sessionUpdate === "usage_update") this.growth.note(update.used);
    if (SIGNS_OF_SPENDING.includes(update.sessionUpdate)) {
      const known = this.quirks.tokensSoFar?.() ?? NO_TOKENS;
      const inputTokens = Math.max(known.inputTokens, this.growth.tokens - known.outputTokens);
      listener.onUsageSoFar?.({ ...known, inputTokens, costUsd: costSoFarUsd });
    }
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      listener.onText(update.content.text);
    } else if (SIGNS_OF_WORK.includes(update.sessionUpdate)) {
      listener.onActivity();
    }
    if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.noteToolCall(update);
    } else if (update.sessionUpdate === "compaction_update" && update.status === "completed") {
      if (!this.compactions.has(update.compactionId)) listener.onCompaction(this.interject);
      this.compactions.add(update.compactionId);
    }
  }

  async onPermission(request: acp.RequestPermissionRequest): Promise<acp.PermissionOption | undefined> {
    const toolCall = this.withEarlierFields(request.toolCall);
    const isOurs =
      this.quirks.isOurTool?.({ ...request, toolCall }) ?? (await isOwnToolCall(toolCall, this.request.listOwnTools));
    if (this.isCancelled) return undefined;
    const ofKind = (kind: acp.PermissionOptionKind) => request.options.find((option) => option.kind === kind);
    if (isOurs && ofKind("allow_once")) return ofKind("allow_once");
    if (this.request.readOnly && NOT_FOR_READERS.includes(toolCall.kind ?? "")) return ofKind("reject_once");

    const options = request.options.filter(({ kind }) => !this.quirks.hiddenOptions?.includes(kind));
    const once = options.findIndex(({ kind }) => kind === "allow_once");
    const allowOnce = once < 0 ? undefined : once;
    const chosen = await new Promise<number | undefined>((resolve, reject) => {
      this.openRequests.add(resolve);
      const input = toolCall.rawInput ?? toolCall.content;
      this.listener
        .onPermission({
          title: titleOf(toolCall),
          input,
          options: options.map(({ name }) => name),
          ...deedOf(toolCall),
          allowOnce,
        })
        .then(resolve, reject)
        .finally(() => this.openRequests.delete(resolve));
    });
    return chosen === undefined ? undefined : options[chosen];
  }

  private noteToolCall(update: acp.ToolCallUpdate): void {
    const { toolCallId, status } = update;
    const isNew = !this.toolCalls.has(toolCallId);
    const toolCall = this.withEarlierFields(update);
    this.toolCalls.set(toolCallId, toolCall);
    if (isNew) {
      this.runningTools.add(toolCallId);
      this.listener.onToolCall(titleOf(toolCall));
    }
    if (status === "completed" && EDITS.includes(toolCall.kind ?? "")) this.listener.onEdit?.(pathsOf(toolCall));
    const isOver = status === "completed" || status === "failed";
    if (isOver && this.runningTools.delete(toolCallId)) this.listener.onToolCallEnd();
  }

  /** An update or a permission request carries only what has changed. */
  private withEarlierFields(update: acp.ToolCallUpdate): acp.ToolCallUpdate {
    const present = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    return { ...this.toolCalls.get(update.toolCallId), ...Object.fromEntries(present), toolCallId: update.toolCallId };
  }
}

function pathsOf({ locations, content }: acp.ToolCallUpdate): string[] {
  return [...(locations ?? []), ...(content ?? []).filter((part) => part.type === "diff")].map(({ path }) => path);
}

/** Gemini gives a command only as the title. */
function deedOf(call: acp.ToolCallUpdate) {
  const {
    command = call.title ?? undefined,
    cwd,
    workdir,
    dir_path,
  } = commandInput.safeParse(call.rawInput).data ?? {};
  const folders = [cwd, workdir, dir_path].filter((folder) => typeof folder === "string");
  return {
    kind: call.kind ?? undefined,
    paths: [...pathsOf(call), ...folders],
    edits: (call.content ?? []).flatMap((part) =>
      part.type === "diff" ? { path: part.path, before: part.oldText ?? null, after: part.newText } : [],
    ),
    command: call.kind === "execute" ? [command ?? []].flat().join(" ") : undefined,
  };
}

/** Some titles, such as "Edit files", do not say which. */
function titleOf({ title, locations }: acp.ToolCallUpdate): string {
  const name = title || "a tool";
  const unnamed = (locations ?? [])
    .map(({ path }) => path)
    .filter((path) => !name.includes(path.split(/[\\/]/).at(-1) ?? ""));
  return unnamed.length > 0 ? `${name}: ${unnamed.join(", ")}` : name;
}
