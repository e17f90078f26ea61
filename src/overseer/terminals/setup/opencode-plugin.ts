/** Runs inside OpenCode. It only gathers facts and makes requests: clis/opencode.ts says what they mean. */
export function openCodePlugin(launcher: string): string {
  return `// Written by Overseer. Do not edit.
import { spawn } from "node:child_process";

const LAUNCHER = ${JSON.stringify(launcher)};
const DIALOGS = /^(permission|question)\\.(asked|replied|rejected)$/;
const served = new WeakSet();

/** Resolves once the event is reported. The hook may print a memory, or stay and print the body of an answer. */
function runHook(payload, answer) {
  return new Promise((reported) => {
    const options = { stdio: ["pipe", "pipe", "ignore"], windowsHide: true };
    const hook = process.platform === "win32"
      ? spawn('"' + LAUNCHER + '" hook opencode', { ...options, shell: true })
      : spawn(LAUNCHER, ["hook", "opencode"], options);
    let output = "";
    hook.on("error", reported).unref();
    hook.stdin.on("error", reported).end(JSON.stringify(payload));
    hook.stdout.setEncoding("utf8").on("data", (text) => (output += text).startsWith("\\n") && reported());
    hook.on("close", async () => {
      try {
        const body = JSON.parse(output);
        if (body !== null) await answer(body);
      } catch {}
      reported();
    });
  });
}

export const Overseer = async ({ client, directory }) => {
  // The terminal's environment and the person's plugin folder may both load it.
  if (served.has(client)) return {};
  served.add(client);
  const busy = new Set(), retrying = new Set(), errors = new Map(), settings = new Map(), dialogs = new Map();
  const memories = new Map();
  let queue = Promise.resolve();

  // OpenCode waits for us only where a memory may come, and then briefly.
  const caughtUp = () => Promise.race([queue, new Promise((over) => setTimeout(over, 5000).unref())]);

  // In order.
  function tell(type, id, facts, answer) {
    const at = Date.now();
    queue = queue.then(async () => {
      const main = id && (await mainOf(id));
      await runHook({ ...(await facts()), type, at, folder: directory, main, thread: main === id ? "" : id }, answer);
    }).catch(() => {});
  }

  async function mainOf(id) {
    const parent = (await client.session.get({ path: { id } })).data?.parentID;
    return parent ? mainOf(parent) : id;
  }

  async function answerDialog(type, dialog, body) {
    // The client that plugins get has no method for these.
    const url = "/" + type.split(".")[0] + "/" + dialog.id + "/reply";
    try {
      if (body && !(await client._client.post({ url, body })).error) return;
    } catch {}
    // Its card has gone by now, so the person needs another.
    if (dialogs.has(dialog.id)) tell(type, dialog.sessionID, () => ({ ...dialog, undelivered: true }));
  }

  function turnEnded(id) {
    const error = errors.get(id);
    const lastMessage = async () => {
      const last = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.at(-1);
      return last?.info.role === "assistant" ? { text: textOf(last.parts), error: last.info.error ?? error } : { error };
    };
    // Without its agent and model, an answer would switch a planning conversation to building.
    const prompt = (body) => client.session.promptAsync({ path: { id }, body: { ...settings.get(id), ...body } });
    tell("session.idle", id, lastMessage, prompt);
  }

  tell("loaded", undefined, () => ({}));
  return {
    async "chat.message"({ sessionID, variant }, { message: { id, agent, model }, parts }) {
      settings.set(sessionID, { agent, model, variant: variant ?? model?.variant });
      busy.add(sessionID);
      errors.delete(sessionID);
      const facts = { text: textOf(parts), model: model && model.providerID + "/" + model.modelID };
      const part = { id: "prt_" + id.slice(4), messageID: id, sessionID, type: "text", synthetic: true };
      tell("chat.message", sessionID, () => facts, (text) => parts.unshift({ ...part, text }));
      await caughtUp();
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (memories.get(sessionID) === "") await caughtUp();
      if (memories.get(sessionID)) system.push(memories.get(sessionID));
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }) {
      const { filePath, patchText } = args ?? {};
      if (/edit|write|patch/.test(tool)) tell("edited", sessionID, () => ({ id: callID, tool, args: { filePath, patchText } }));
    },
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      if (type === "session.idle") for (const [dialog, owner] of dialogs) if (owner === id) dialogs.delete(dialog);
      if (DIALOGS.test(type)) {
        if (type.endsWith(".asked")) dialogs.set(properties.id, id);
        else dialogs.delete(properties.requestID);
        tell(type, id, () => properties, (body) => answerDialog(type, properties, body));
      } else if (type === "session.compacted") {
        memories.set(id, "");
        tell(type, id, () => ({}), (text) => memories.set(id, text));
      } else if (type === "session.error") {
        errors.set(id, properties.error);
      } else if (type === "session.status" && properties.status.type === "retry") {
        retrying.add(id);
        tell(type, id, () => properties);
      } else if (properties?.part?.type === "step-start" && retrying.delete(id)) {
        tell("recovered", id, () => ({}));
      } else if (type === "session.idle" && busy.delete(id)) {
        turnEnded(id);
      }
    },
  };
};

function textOf(parts) {
  return parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\\n");
}
`;
}
