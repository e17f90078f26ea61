import { pickOrType } from "../prompts";

const LENGTHS = [
  { label: "For 30 minutes", until: "30m" },
  { label: "For 1 hour", until: "1h" },
  { label: "For 2 hours", until: "2h" },
  { label: "Until 9 tomorrow morning", until: "tomorrow 9am" },
];

/** Resolves to a length of time or a time, as the host reads them. */
export async function pickUntil(title: string, prompt: string): Promise<string | undefined> {
  const placeHolder = "Pick one, or type a time such as 45m or 17:00";
  return (await pickOrType(LENGTHS, (typed) => ({ label: typed, until: typed }), { title, prompt, placeHolder }))
    ?.until;
}
