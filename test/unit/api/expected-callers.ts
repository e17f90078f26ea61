/**
 * Every operation that anyone but the person may call: its roles, and its name as a tool. Whatever is not here is
 * expected to be the person's alone, so no operation can be opened without a line in this file.
 */
const OPEN: Record<string, [roles: string, tool?: string]> = {
  "agents.create": ["person overseer agent"],
  "agents.list": ["person overseer agent"],
  "agents.message": ["agent", "message"],
  "agents.note": ["overseer", "note"],
  "agents.start": ["person overseer agent"],
  "audits.refresh": ["person overseer agent"],
  "audits.runForAgent": ["overseer agent", "audit"],
  "board.read": ["overseer agent", "board"],
  "collisions.list": ["person overseer agent", "collisions"],
  "copies.create": ["person overseer agent", "copy"],
  "crews.log": ["person overseer agent", "crew_log"],
  "crews.plan": ["agent", "plan"],
  "crews.propose": ["overseer", "propose_crew"],
  "crews.readLog": ["person overseer agent"],
  "crews.rework": ["person overseer agent", "rework"],
  "crews.status": ["overseer agent", "crew"],
  "crews.task": ["person overseer agent", "crew_task"],
  "crews.verdict": ["worker", "verdict"],
  "host.status": ["person overseer agent"],
  "inbox.alert": ["person overseer agent"],
  "inbox.list": ["person overseer agent"],
  "memory.collect": ["agent"],
  "memory.compactHook": ["overseer agent"],
  "memory.health": ["person overseer agent"],
  "memory.read": ["person overseer agent"],
  "memory.recall": ["overseer agent worker", "recall"],
  "memory.remember": ["overseer agent", "remember"],
  "memory.search": ["person overseer agent"],
  "memory.write": ["person overseer agent"],
  "overseers.assign": ["person overseer agent"],
  "overseers.brief": ["overseer", "brief"],
  "overseers.escalate": ["overseer", "escalate"],
  "overseers.judge": ["overseer", "judge"],
  "overseers.pace": ["overseer", "pace"],
  "overseers.reply": ["overseer", "reply"],
  "overseers.round": ["overseer", "round"],
  "reviews.list": ["person overseer agent"],
  "reviews.report": ["worker", "findings"],
  "reviews.settle": ["person overseer agent", "finding"],
  "reviews.start": ["person overseer agent", "review"],
  "scribe.propose": ["worker", "propose"],
  "sessions.answers": ["overseer agent", "answers"],
  "sessions.ask": ["overseer agent", "ask"],
  "sessions.cancel": ["overseer agent", "cancel"],
  "sessions.list": ["person overseer agent"],
  "sessions.send": ["overseer agent", "send"],
  "skills.load": ["overseer agent", "skill"],
  "terminals.report": ["agent"],
  "terminals.wait": ["agent"],
  "wakes.set": ["agent", "wake"],
  "workers.done": ["worker", "done"],
  "workers.helpers": ["overseer agent", "helpers"],
  "workers.spawn": ["overseer agent", "spawn"],
  "workers.tell": ["overseer agent", "tell"],
  "workers.update": ["worker", "update"],
};

export function expectedOf(name: string) {
  const [roles, tool] = OPEN[name] ?? ["person"];
  return { name, callers: roles.split(" "), tool };
}

export const OPENED = Object.keys(OPEN).map(expectedOf);

/** Of an agent's operations, those that no session may call. */
export const HOOKS_ONLY = ["memory.collect", "terminals.report", "terminals.wait"];
