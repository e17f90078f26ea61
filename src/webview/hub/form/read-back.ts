import { readAgain } from "../../link/use-resource";

/** Await it after saving a setting. Until then the page has the old value, so it must go on showing what was given. */
export const readBack = () => readAgain(["settings", "agents"]);
