import { Dialog } from "./dialog";

const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
const KEYS: Record<string, [does: string, ...keys: string[]][]> = {
  Move: [
    ["Next card", "J", "↓"],
    ["Previous card", "K", "↑"],
    ["First or last card", "Home", "End"],
    ["Open or snoozed cards", "V"],
    ["While you were away", "W"],
    ["Next thing that needs you, from anywhere", `${MODIFIER}+Alt+J`],
  ],
  Answer: [
    ["Pick an option", "1–9"],
    ["Type an answer", "R", "Enter"],
    ["Leave the box", "Esc"],
    ["Use the recommendation", "Y"],
    ["Choose several options", "M"],
    ["Show its terminal, or its chat", "T"],
    ["Open the first finding's file, or the budgets", "O"],
  ],
  "Put away": [
    ["Snooze", "S"],
    ["Bring a snoozed card back", "U"],
    ["Dismiss", "E", "Delete"],
    ["Undo", "Z"],
  ],
  Select: [
    ["This card", "X"],
    ["And the next or previous", "Shift+J", "Shift+K"],
    ["All", `${MODIFIER}+A`],
    ["None", "Esc"],
  ],
};

export function KeysDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div class="inbox-key-groups">
        {Object.entries(KEYS).map(([heading, rows]) => (
          <section key={heading}>
            <h3 class="section-title">{heading}</h3>
            <dl class="inbox-keys">
              {rows.map(([does, ...keys]) => (
                <div key={does}>
                  <dt>{does}</dt>
                  <dd class="row">
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
