import "./reviews.css";
import type { Agent } from "../../link/fleet";
import { Copies } from "./copies";
import { Rounds } from "./rounds";

/** The two ways to get a second look at an agent's work. */
export function ReviewsTab({ agent }: { agent: Agent }) {
  return (
    <div class="page-body padded">
      <Rounds agent={agent} />
      <Copies agent={agent} />
    </div>
  );
}
