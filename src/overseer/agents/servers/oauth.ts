import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  refreshAuthorization,
} from "@modelcontextprotocol/sdk/client/auth.js";
import {
  type AuthorizationServerMetadata,
  type OAuthClientInformationMixed,
  OAuthClientInformationSchema,
  type OAuthTokens,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import { SECOND_MS } from "../../base/clock";
import type { SignIn } from "./sign-ins";

const REQUEST_LIMIT_MS = 15 * SECOND_MS;
// Any other failure may pass, and must not cost the person their sign-in.
const FINAL_REFUSALS = ["invalid_grant", "invalid_client", "unauthorized_client"];

const fetchFn = (url: string | URL, init?: RequestInit) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });

/** Undefined when the sign-in has been revoked or has run out. */
export async function renewTokens({ url, resource, metadata, client }: SignIn["grantor"], refreshToken: string) {
  try {
    return await refreshAuthorization(url, {
      metadata: metadata as AuthorizationServerMetadata | undefined,
      clientInformation: OAuthClientInformationSchema.loose().parse(client),
      resource,
      refreshToken,
      fetchFn,
    });
  } catch (error) {
    if (error instanceof Error && "errorCode" in error && FINAL_REFUSALS.includes(String(error.errorCode)))
      return undefined;
    throw error;
  }
}

/** Registers with the server's authority. Gives the page to open, and a way to turn its code into tokens. */
export async function beginAuthorization(serverUrl: string, challenge: string, redirectUrl: string, state: string) {
  const known: {
    client?: OAuthClientInformationMixed;
    discovery?: OAuthDiscoveryState;
    tokens?: OAuthTokens;
    verifier?: string;
    page?: URL;
  } = {};
  const keep = (learnt: typeof known) => void Object.assign(known, learnt);
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "Overseer",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () => known.client,
    saveClientInformation: (client) => keep({ client }),
    discoveryState: () => known.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    tokens: () => undefined,
    saveTokens: (tokens) => keep({ tokens }),
    codeVerifier: () => known.verifier ?? "",
    saveCodeVerifier: (verifier) => keep({ verifier }),
    redirectToAuthorization: (page) => keep({ page }),
  };
  const asked = extractWWWAuthenticateParams(new Response(null, { headers: { "www-authenticate": challenge } }));
  const options = { serverUrl, resourceMetadataUrl: asked.resourceMetadataUrl, scope: asked.scope, fetchFn };
  await auth(provider, options);
  if (!known.page) throw new Error("It named no page to sign in on.");
  return {
    page: known.page,
    async finish(authorizationCode: string) {
      await auth(provider, { ...options, authorizationCode });
      const { tokens, discovery, client } = known;
      if (!tokens || !discovery) throw new Error("It gave no token.");
      const { authorizationServerUrl: url, authorizationServerMetadata: metadata, resourceMetadata } = discovery;
      return { tokens, grantor: { url, metadata, client, resource: resourceMetadata?.resource } };
    },
  };
}
