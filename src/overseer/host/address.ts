import { z } from "zod";
import { Credentials } from "../api/credentials";
import type { Endpoint } from "../api/endpoint";
import { HttpServer } from "../api/http-server";
import { homePaths } from "../base/home";
import { newSecret } from "../base/ids";
import type { Log } from "../base/log";
import { lineageOf } from "../base/process-table";
import { PROTOCOL, VERSION } from "../base/version";
import { readJsonFile, replaceFile } from "../install/files";
import type { Reserve } from "../store/reserve";
import type { Tenure } from "./tenure";

/**
 * Listens on the remembered port, or moves off it, and tells clients where. `lostPort` is the one that a stranger has.
 * Call `rememberPort` once the person has been told of a move, so that a crash before then cannot hide it.
 * `publish` puts back the files that lead clients here, should something delete them.
 */
export async function publishAddress(home: string, kind: string, log: Log, reserve: Reserve, tenure: Tenure) {
  const paths = homePaths(home);
  const secret = newSecret();
  const server = new HttpServer(secret, log);
  const remembered = rememberedPort(paths.port);
  const isSamePort = remembered !== undefined && (await server.listen(remembered));
  if (!isSamePort) await server.listen(0);
  try {
    const credentials = new Credentials(home, { revoke: !isSamePort });
    const [self] = await lineageOf(process.pid);
    const endpoint: Endpoint = {
      url: server.url,
      pid: process.pid,
      startedAt: self?.startedAt ?? "",
      kind,
      version: VERSION,
      protocol: PROTOCOL,
      secret,
    };
    const write = (files: () => void) => void (tenure.holds() && reserve.spendOn(files));
    const publish = () =>
      write(() => {
        credentials.publish();
        replaceFile(paths.endpoint, `${JSON.stringify(endpoint, null, 2)}\n`, 0o600);
      });
    publish();
    const rememberPort = () => write(() => replaceFile(paths.port, `${server.port}\n`, 0o600));
    return { server, credentials, publish, rememberPort, lostPort: isSamePort ? undefined : remembered };
  } catch (error) {
    await server.close();
    throw error;
  }
}

function rememberedPort(path: string): number | undefined {
  try {
    return z.int().min(1).max(65_535).parse(readJsonFile(path));
  } catch {
    return undefined;
  }
}
