import { PERMISSION_LOOKS } from "../../../extension/looks";

export const REPLIES = { answer: "Answer for me", suggest: "Suggest answers" };
export const VISIBILITIES = { public: "Public", private: "Private" };
export const PERMISSIONS = Object.fromEntries(Object.entries(PERMISSION_LOOKS).map(([key, { label }]) => [key, label]));

export const WORKER_TYPES = [
  ["builder", "Builders, which each change a worktree of their own"],
  ["reviewer", "Reviewers, which only read"],
] as const;

export const permissionHelp = (value: string) =>
  Object.entries(PERMISSION_LOOKS).find(([key]) => key === value)?.[1].detail;

export const named = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));

export const withOrWithout = <Item>(items: Item[], item: Item, isIn: boolean) =>
  items.filter((each) => each !== item).concat(isIn ? [item] : []);
