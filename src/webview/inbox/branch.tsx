import "./card.css";
import { Icon } from "../parts/icon";

export function Branch({ name }: { name: string | null | undefined }) {
  if (!name) return null;
  return (
    <span class="card-branch" title={`Branch ${name}`}>
      <Icon icon="git-branch" />
      {name}
    </span>
  );
}
