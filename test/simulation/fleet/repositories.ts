import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gitRepository } from "../../support/git-repository";

// It notes what it ran on, outside the repository, so the model knows which trees really passed.
const CHECK = `saw=$(cat ./*.txt | tr '\\n' ' ')
case "$saw" in *broken*) result=1 ;; *) result=0 ;; esac
echo "$1|$result|$saw" >> "$(dirname "$0")/checks.log"
exit $result
`;

/** Every file under a folder, with its size and the time of its last change. */
function fingerprint(root: string, isCounted = (_path: string) => true): string[] {
  return readdirSync(root, { recursive: true })
    .map(String)
    .filter(isCounted)
    .sort()
    .flatMap((path) => {
      const stats = statSync(join(root, path));
      // Git renews the time of an object that it finds it has already.
      const changedAt = /^\.git.objects/.test(path) ? "" : stats.mtimeMs;
      return stats.isFile() ? `${path} ${stats.size} ${changedAt}` : [];
    });
}

/** Two real repositories: one that a terminal agent edits while it is watched, and one that workers branch from. */
export class Repositories {
  readonly watched: ReturnType<typeof gitRepository>;
  readonly shared: ReturnType<typeof gitRepository>;
  /** The watched file's text, and when it changed if no hook told of that. */
  edit = { text: "", unreportedAtMs: undefined as number | undefined };
  /** Each repository as its own users last left it. */
  untouched: string[];

  constructor(private readonly folder: string) {
    writeFileSync(join(folder, "check.sh"), CHECK);
    this.watched = gitRepository({ "a.txt": "first\n" }, join(folder, "watched"));
    this.shared = gitRepository({ "a.txt": "first\n" }, join(folder, "shared"));
    this.untouched = this.traces();
  }

  checkCommand(token: string): string {
    return `sh "${join(this.folder, "check.sh")}" ${token}`;
  }

  checksRun(): { token: string; hasPassed: boolean; saw: string }[] {
    const log = join(this.folder, "checks.log");
    const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : [];
    return lines.map((line) => line.split("|")).map(([token, code, saw]) => ({ token, hasPassed: code === "0", saw }));
  }

  write(text: string, unreportedAtMs?: number): void {
    this.watched.write({ "a.txt": `${text}\n` });
    this.edit = { text: `${text}\n`, unreportedAtMs };
    this.untouched = [
      ...this.untouched.filter((line) => !line.startsWith("a.txt")),
      this.traces().find((line) => line.startsWith("a.txt")),
    ];
  }

  /** Workers may add objects, their own branches and their worktrees' records to the one that they branch from. */
  traces(): string[] {
    const isWorkers = /^\.git.(?:objects|worktrees|(?:logs.)?refs.heads.(?!main$))/;
    const shared = fingerprint(this.shared.root, (path) => !isWorkers.test(path));
    return [...fingerprint(this.watched.root), ...shared.map((line) => `shared/${line}`)];
  }
}
