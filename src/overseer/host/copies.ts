import { OneOffs } from "../crews/copies/one-offs";
import { Peers } from "../crews/copies/peers";

export function wireCopies(needs: ConstructorParameters<typeof OneOffs>[0] & ConstructorParameters<typeof Peers>[0]) {
  return { oneOffs: new OneOffs(needs), peers: new Peers(needs) };
}
