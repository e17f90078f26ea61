import { rmSync } from "node:fs";
import { z } from "zod";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../base/clock";
import { homePaths } from "../../base/home";
import { digest } from "../../base/ids";
import { readJsonFile, replaceFile } from "../../install/files";

const signIn = z.object({
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  expiresAt: z.number().optional(),
  /** What a renewal needs, as the SDK gave it. */
  grantor: z.object({ url: z.string(), resource: z.string().optional(), metadata: z.unknown(), client: z.unknown() }),
});
export type SignIn = z.infer<typeof signIn>;

interface Tokens {
  access_token: string;
  refresh_token?: string | undefined;
  expires_in?: number | undefined;
}

export class NeedsSignIn extends Error {}

/** One sign-in for each server's address, which every agent shares. They are files beside the person's credential. */
export class SignIns {
  /** What each server last said of how to sign in to it. */
  readonly challenges = new Map<string, string>();
  private readonly renewals = new Map<string, Promise<SignIn | undefined>>();

  constructor(private readonly needs: { home: string; clock: Clock }) {}

  find(url: string): SignIn | undefined {
    try {
      return signIn.parse(readJsonFile(this.fileOf(url)));
    } catch {
      return undefined;
    }
  }

  save(url: string, grantor: SignIn["grantor"], { access_token, refresh_token, expires_in }: Tokens): SignIn {
    const lifeMs = expires_in === undefined ? undefined : expires_in * SECOND_MS;
    const expiresAt = lifeMs && this.needs.clock.now() + lifeMs - Math.min(MINUTE_MS, lifeMs / 2);
    const saved = { accessToken: access_token, refreshToken: refresh_token, expiresAt, grantor };
    replaceFile(this.fileOf(url), JSON.stringify(saved), 0o600);
    return saved;
  }

  forget(url: string): void {
    rmSync(this.fileOf(url), { force: true });
  }

  secretsOf(url: string): string[] {
    const { accessToken, refreshToken } = this.find(url) ?? {};
    return [accessToken, refreshToken].flatMap((token) => token || []);
  }

  /** Sends a request with the server's token, which it renews once it is old or refused. */
  async fetch(url: string, target: string | URL, init: RequestInit = {}): Promise<Response> {
    const send = (using: SignIn | undefined) => {
      const headers = new Headers(init.headers);
      if (using) headers.set("authorization", `Bearer ${using.accessToken}`);
      return fetch(target, { ...init, headers });
    };
    const stored = this.find(url);
    const isOld = stored?.refreshToken && (stored.expiresAt ?? Number.POSITIVE_INFINITY) <= this.needs.clock.now();
    const using = isOld ? await this.renew(url, stored).catch(() => stored) : stored;
    let response = await send(using);
    const renewed = response.status === 401 && using && (await this.renew(url, using));
    if (renewed) {
      await response.body?.cancel();
      response = await send(renewed);
    }
    const challenge = response.headers.get("www-authenticate") ?? "";
    if (response.status !== 401 && !(response.status === 403 && challenge.includes("insufficient_scope")))
      return response;
    await response.body?.cancel();
    this.challenges.set(url, challenge);
    throw new NeedsSignIn();
  }

  /** One at a time, since a refresh token may work only once. */
  private async renew(url: string, stale: SignIn): Promise<SignIn | undefined> {
    const latest = this.find(url);
    if (latest?.accessToken !== stale.accessToken) return latest;
    const renewal = this.renewals.get(url) ?? this.refresh(url, latest).finally(() => this.renewals.delete(url));
    this.renewals.set(url, renewal);
    return renewal;
  }

  private async refresh(url: string, { grantor, refreshToken, accessToken }: SignIn): Promise<SignIn | undefined> {
    const tokens = refreshToken ? await (await import("./oauth")).renewTokens(grantor, refreshToken) : undefined;
    const latest = this.find(url);
    // The person signed out, or in again, meanwhile.
    if (latest?.accessToken !== accessToken) return latest;
    return tokens ? this.save(url, grantor, tokens) : void this.forget(url);
  }

  private fileOf(url: string): string {
    return homePaths(this.needs.home).signIn(digest(url));
  }
}
