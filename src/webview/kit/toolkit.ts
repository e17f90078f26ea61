import {
  provideVSCodeDesignSystem,
  vsCodeBadge,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeProgressRing,
} from "@vscode/webview-ui-toolkit";
import type { HTMLAttributes } from "preact";

provideVSCodeDesignSystem().register(vsCodeBadge(), vsCodeButton(), vsCodeCheckbox(), vsCodeProgressRing());

type ToolkitProps<Own = object> = HTMLAttributes<HTMLElement> & Own;

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "vscode-badge": ToolkitProps;
      "vscode-button": ToolkitProps<{ appearance: "primary" | "secondary"; disabled: boolean }>;
      "vscode-checkbox": ToolkitProps<{ checked: boolean }>;
      "vscode-progress-ring": ToolkitProps;
    }
  }
}
