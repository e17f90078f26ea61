import { provideVSCodeDesignSystem, vsCodeButton, vsCodeCheckbox } from "@vscode/webview-ui-toolkit";
import type { HTMLAttributes } from "preact";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox());

type ToolkitProps<Own> = HTMLAttributes<HTMLElement> & Own;

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "vscode-button": ToolkitProps<{ appearance: "primary" | "secondary"; disabled: boolean }>;
      "vscode-checkbox": ToolkitProps<{ checked: boolean }>;
    }
  }
}
