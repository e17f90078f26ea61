import { OverseerError } from "../base/errors";
import { homePaths } from "../base/home";
import { digest, newSecret } from "../base/ids";
import { replaceFile } from "../install/files";
import { readCredential } from "./connection";

type FileRole = "person" | "agent";

/** The home's two credential files. They outlast hosts, so that clients which were given one keep working. */
export class Credentials {
  private readonly roles = new Map<string, FileRole>();
  private readonly files = new Map<string, string>();

  /** `revoke` replaces both, for when a stranger on the old port may be sent them. */
  constructor(home: string, { revoke }: { revoke: boolean }) {
    for (const role of ["person", "agent"] as const) {
      const secret = (revoke ? undefined : stored(home, role)) ?? newSecret();
      this.files.set(homePaths(home).credential(role), `${secret}\n`);
      this.roles.set(digest(secret), role);
    }
  }

  /** Writes each file that is missing or wrong. */
  publish(): void {
    for (const [path, content] of this.files) replaceFile(path, content, 0o600);
  }

  roleOf(secret: string): FileRole | undefined {
    return this.roles.get(digest(secret));
  }
}

function stored(home: string, role: FileRole): string | undefined {
  try {
    return /^ovsr_[0-9a-f]{48}$/.exec(readCredential(home, role))?.[0];
  } catch (error) {
    if (error instanceof OverseerError) return undefined;
    throw error;
  }
}
