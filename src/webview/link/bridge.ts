import type { MessageToPage, PanelOperation, PanelRequest } from "../../extension/panels/messages";
import type { InputOf, OutputOf } from "../../overseer/api/operations";

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export const editor = acquireVsCodeApi();

export function listen(listener: (message: MessageToPage) => void): () => void {
  const onMessage = (event: MessageEvent<MessageToPage>) => {
    if (event.origin === window.origin) listener(event.data);
  };
  window.addEventListener("message", onMessage);
  return () => window.removeEventListener("message", onMessage);
}

/** Rejects with a message that is fit to show. */
export function request(asked: PanelRequest): Promise<unknown> {
  // Not a counter: a page that is moved loads again, and may then be sent an answer meant for its former self.
  const id = crypto.randomUUID();
  return new Promise((resolve, reject) => {
    const stopListening = listen((message) => {
      if (!("id" in message) || message.id !== id) return;
      stopListening();
      if (message.type === "result") resolve(message.output);
      else reject(new Error(message.message));
    });
    editor.postMessage({ id, request: asked });
  });
}

export function call<Name extends PanelOperation>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  return request({ type: "call", name, input }) as Promise<OutputOf<Name>>;
}
