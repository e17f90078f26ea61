import { OverseerError } from "../../base/errors";
import { type Git, startFailure, startGit } from "./run";

export const LARGEST_FILE_BYTES = 1024 * 1024;

export interface GitObject {
  id: string;
  type: string;
  /** Absent when it is larger than LARGEST_FILE_BYTES. */
  bytes: Buffer | undefined;
}

export interface ObjectReader {
  /** Takes a hash, `REF^{tree}` or `TREE:path`, and gives nothing when there is no such object. */
  read(name: string): Promise<GitObject | undefined>;
  close(): Promise<void>;
}

/** One `git cat-file` answers every request, in order. It starts with the first, so that a slower git can go ahead. */
export function openObjects(git: Git): ObjectReader {
  let reader: ObjectReader | undefined;
  return {
    async read(name) {
      reader ??= startReader(git);
      return reader.read(name);
    },
    close: async () => reader?.close(),
  };
}

function startReader(git: Git): ObjectReader {
  const child = startGit(git, ["cat-file", "--batch"]);
  const waiting: { resolve(object: GitObject | undefined): void; reject(error: Error): void }[] = [];
  let answered = 0;
  let header = "";
  let body: { id: string; type: string; missingBytes: number; chunks: Buffer[] | undefined } | undefined;
  let complaint = "";
  let failure: Error | undefined;

  const takeHeader = (chunk: Buffer) => {
    const end = chunk.indexOf("\n");
    header += chunk.toString("latin1", 0, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [, id, type = "", size] = /^([0-9a-f]{40,}) (\w+) (\d+)$/.exec(header) ?? [];
    header = "";
    // A line break follows each body.
    if (id)
      body = { id, type, missingBytes: Number(size) + 1, chunks: Number(size) > LARGEST_FILE_BYTES ? undefined : [] };
    else waiting[answered++]?.resolve(undefined);
    return end + 1;
  };
  const takeBody = (chunk: Buffer, open: NonNullable<typeof body>) => {
    const part = chunk.subarray(0, open.missingBytes);
    open.chunks?.push(part);
    open.missingBytes -= part.length;
    if (open.missingBytes === 0) {
      const bytes = open.chunks && Buffer.concat(open.chunks).subarray(0, -1);
      waiting[answered++]?.resolve({ id: open.id, type: open.type, bytes });
      body = undefined;
    }
    return part.length;
  };
  child.stdout.on("data", (chunk: Buffer) => {
    for (let rest = chunk; rest.length > 0; ) rest = rest.subarray(body ? takeBody(rest, body) : takeHeader(rest));
  });
  child.stderr.on("data", (chunk) => {
    complaint += chunk;
  });
  child.on("error", (error) => {
    failure = startFailure(error);
  });
  const closed = new Promise<void>((resolve) =>
    child.on("close", () => {
      failure ??= new OverseerError("refused", `git could not read ${git.folder}: ${complaint.trim()}`);
      for (const request of waiting.slice(answered)) request.reject(failure);
      resolve();
    }),
  );

  return {
    read(name) {
      if (failure) return Promise.reject(failure);
      if (/[\n\r\0]/.test(name)) return Promise.resolve(undefined);
      child.stdin.write(`${name}\n`);
      return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
    },
    close() {
      child.stdin.end();
      return closed;
    },
  };
}
