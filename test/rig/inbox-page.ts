import type { Page } from "playwright-core";
import { eventually } from "../support/eventually";

type Within = Pick<Page, "getByRole">;

export const cardRow = (inbox: Within, title: string | RegExp) =>
  inbox.getByRole("region", { name: "Cards", exact: true }).getByTitle(title);

/** Clicks a card's row, and returns the card. */
export function openCard(inbox: Within, title: string | RegExp, limitMs = 45_000) {
  const card = inbox.getByRole("article", { name: title });
  return eventually(async () => {
    await cardRow(inbox, title).first().click({ timeout: 3_000 });
    await card.waitFor({ timeout: 3_000 });
    return card;
  }, limitMs);
}
